import { expect } from 'chai'
import { keccak256, recoverTypedDataAddress, stringToHex } from 'viem'
import { digestOf, isSignedBy, type Receipt } from '../../src/remote/receipt'

/** Signed by the first release. */
const RECEIPT: Receipt = {
  owner: '0x69b54EF01f9c22f97d101e875B0d86530C65D844',
  reader: '0x70997970C51812dc3A010C7d01b50e0d17dc79C8',
  entries: [],
  blockNumber: 4,
  request: '0xfb5b1ff01101f416b1c9e0742ff1d149727a392d10072c3f4b90d844108a9c95',
  reply: '0xcbc2cb342498f546ae5f7df916d8087721503327195b039691620aecf1e6146e',
  at: 1772452800,
  signature:
    '0xbb05513160877059cb864df3bb7286496a58b76e5995892664472d994c24e5bb02ed8a2b723517ffc4d966c007b023b12fc42e6cb90f40751d0099e5e4b797971c',
}
const REQUEST = { tool: 'search', input: { query: 'naïve “ledger” 数据库', limit: 5 } }
const REPLY = {
  status: 'answered',
  held: [],
  answers: [{ text: 'Rounds\thalf up.\n🙂', id: 'c41f9a2e7b05d368', paths: ['src/a.md'] }],
}

describe('a receipt', () => {
  it('from the first release still verifies, and not once it is changed', async () => {
    expect([digestOf(REQUEST), digestOf(REPLY)]).to.eql([RECEIPT.request, RECEIPT.reply])
    expect(await isSignedBy(RECEIPT, RECEIPT.owner)).to.equal(true)
    expect(await isSignedBy({ ...RECEIPT, blockNumber: 5 }, RECEIPT.owner)).to.equal(false)
  })

  it('can be checked from the docs alone', async () => {
    const canonical = '{"input":{"limit":5,"query":"naïve “ledger” 数据库"},"tool":"search"}'
    expect(keccak256(stringToHex(canonical))).to.equal(RECEIPT.request)
    const fields =
      'address owner,address reader,bytes32 request,bytes32 reply,bytes32[] entries,uint64 blockNumber,uint64 at'
    const signer = await recoverTypedDataAddress({
      domain: { name: 'knos', version: '1' },
      types: {
        Receipt: fields.split(',').map((field) => ({ type: field.split(' ')[0], name: field.split(' ')[1] })),
      },
      primaryType: 'Receipt',
      message: RECEIPT,
      signature: RECEIPT.signature,
    })
    expect(signer).to.equal(RECEIPT.owner)
  })

  it('sorts keys as RFC 8785 does, numeric ones too', () => {
    expect(digestOf({ b: 1e21, 9: 0.5, 10: undefined, 11: null })).to.equal(
      keccak256(stringToHex('{"11":null,"9":0.5,"b":1e+21}')),
    )
  })
})
