import {
  encodeFunctionData,
  type Hex,
  keccak256,
  type LocalAccount,
  pad,
  toHex,
  zeroAddress,
  zeroHash,
} from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { getTransactionReceipt, readContract } from 'viem/actions'
import * as access from '../../src/chain/artifacts/knos-access'
import { abi } from '../../src/chain/artifacts/knos-team'
import * as teams from '../../src/chain/artifacts/knos-teams'
import { type Chain, withChain } from '../../src/chain/chain'
import { deploy } from '../../src/chain/deploy'
import { NEVER } from '../../src/chain/read-grants'
import { sendTransaction } from '../../src/chain/send'
import { grouped } from '../../src/text/phrases'
import { scratchMachine } from '../../test/support/scratch'
import type { Row } from '../support/row'

const [READER, WRITER] = [1, 2]
/** About the size of a short name once it is sealed. */
const SEALED = pad('0x01', { size: 48 }).replaceAll('00', 'ab') as Hex
const OWNERS = 50
const FOLDERS = 50

const newAccount = (): LocalAccount => privateKeyToAccount(generatePrivateKey())

/** Measures the gas of each action on the embedded chain, which runs the shipped bytecode. */
export function run(): Promise<Row[]> {
  return withChain(scratchMachine(), { name: 'local', rpcUrls: [] }, measure)
}

async function measure(chain: Chain): Promise<Row[]> {
  const rows: Row[] = []
  const note = (work: string, gas: bigint): unknown => work && rows.push({ work, knos: grouped(Number(gas)) })
  const send = async (work: string, from: LocalAccount, to: Hex, data: Hex): Promise<void> => {
    const outcome = await sendTransaction(chain, from, { to, data })
    if (outcome.status === 'mined') note(work, outcome.receipt.gasUsed)
  }
  const lead = newAccount()
  for (const [name, { bytecode }] of Object.entries({ KnosAccess: access, KnosTeams: teams })) {
    const { transaction: hash } = await deploy(chain, lead, bytecode)
    if (hash) note(`Deploy \`${name}\``, (await getTransactionReceipt(chain.client, { hash })).gasUsed)
  }

  const create = encodeFunctionData({ ...teams, functionName: 'create', args: [zeroHash, SEALED, SEALED] })
  await send('Create a team', lead, teams.address, create)
  const team = await readContract(chain.client, {
    ...teams,
    functionName: 'teamFor',
    args: [lead.address, zeroHash],
  })
  const invite = (work: string, keys: LocalAccount[]): Promise<void> => {
    const terms = {
      rank: WRITER,
      duration: 0,
      replaces: zeroAddress,
      only: zeroHash,
      funding: 0n,
      sealedName: SEALED,
    }
    const offers = keys.map(({ address: key }) => ({ key, ...terms }))
    return send(work, lead, team, encodeFunctionData({ abi, functionName: 'invite', args: [offers] }))
  }
  const [key, member] = [newAccount(), newAccount()]
  await invite('Invite one', [key])
  await invite('Invite three', [newAccount(), newAccount(), newAccount()])
  const accept = async (work: string, key: LocalAccount, member: LocalAccount): Promise<void> => {
    const signature = await member.signTypedData({
      domain: { name: 'KnosTeam', version: '1', chainId: chain.chainId, verifyingContract: team },
      types: {
        Accept: [
          { name: 'key', type: 'address' },
          { name: 'member', type: 'address' },
        ],
      },
      primaryType: 'Accept',
      message: { key: key.address, member: member.address },
    })
    await send(
      work,
      key,
      team,
      encodeFunctionData({ abi, functionName: 'accept', args: [member.address, signature] }),
    )
  }
  await accept('Accept', key, member)
  await send(
    'Share a folder',
    member,
    access.address,
    encodeFunctionData({ ...access, functionName: 'share', args: [zeroHash, team, NEVER, ''] }),
  )
  await send(
    'Unshare it',
    member,
    access.address,
    encodeFunctionData({ ...access, functionName: 'unshare', args: [zeroHash, team] }),
  )
  await send(
    'Change a role',
    lead,
    team,
    encodeFunctionData({ abi, functionName: 'setRank', args: [member.address, READER, NEVER] }),
  )
  await send(
    'Name the hub',
    lead,
    team,
    encodeFunctionData({ abi, functionName: 'setHub', args: [member.address] }),
  )
  await send(
    'Remove a member',
    lead,
    team,
    encodeFunctionData({ abi, functionName: 'remove', args: [member.address, false] }),
  )

  const writers = Array.from({ length: OWNERS }, newAccount)
  await invite('', writers)
  for (const writer of writers) await accept('', writer, writer)
  for (const [owners, folders] of [
    [1, 1],
    [OWNERS, 1],
    [OWNERS, FOLDERS],
  ] as const) {
    const held = writers.slice(0, owners).map(({ address: owner }) => ({
      owner,
      folderIds: Array.from({ length: folders }, (_, folder) => keccak256(toHex(`${owner} ${folder}`))),
    }))
    const data = encodeFunctionData({ ...teams, functionName: 'check', args: [team, lead.address, held] })
    await send(`Check a read, ${owners} × ${folders} owners and folders`, lead, teams.address, data)
  }
  return rows
}
