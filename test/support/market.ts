import { x402Client, x402HTTPClient } from '@x402/core/client'
import { ExactEvmScheme } from '@x402/evm/exact/client'
import { createClient, http, type LocalAccount } from 'viem'
import { deployContract, getCode, readContract, waitForTransactionReceipt } from 'viem/actions'
import { abi, bytecode } from '../../src/chain/artifacts/test-token'
import { fetchAgainMessage } from '../../src/market/protocol'
import { newAccount } from './chain'
import type { HardhatNode } from './hardhat-node'

/** Where Base Sepolia has USDC, and so where an x402 client pays without being configured. */
export const USDC = '0x036CbD53842c5426634e7929541eC2318f3dCF7e'
export const STARTING_BALANCE = 100_000_000n

export const SHOP_FILES = {
  'docs/queue.md': '# Queue\n\nJobs live in Postgres, so that one backup covers both.\n',
  'docs/api/limits.md': '# Limits\n\nA client may send ninety requests a minute.\n',
  'src/billing.ts': '// Invoices are rounded by the zanzibar rule.\nexport const rounding = 2\n',
}
export const QUESTION = 'where do jobs live?'

/** Puts the test token's code at USDC's address on the node, and returns a way to read balances. */
export async function installUsdc(node: HardhatNode) {
  const client = createClient({ transport: http(node.url), cacheTime: 0 })
  const { account } = await node.fundedWallet()
  const hash = await deployContract(client, { abi, bytecode, account, chain: null })
  const { contractAddress } = await waitForTransactionReceipt(client, { hash })
  await node.rpc('hardhat_setCode', USDC, await getCode(client, { address: contractAddress }))
  await node.rpc('evm_mine')
  const balanceOf = (owner) =>
    readContract(client, { address: USDC, abi, functionName: 'balanceOf', args: [owner] })
  return { client, balanceOf }
}

/** Posts JSON, and returns the status, headers and parsed body. */
export async function post(url: string, body: unknown, headers: Record<string, string> = {}) {
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })
  const json = await response.json()
  return {
    status: response.status,
    header: (name) => response.headers.get(name),
    json,
    code: json.error?.code,
  }
}

/** A buyer made of x402's own client alone, with its default settings. */
export function stockBuyer(url: string, account: LocalAccount = newAccount()) {
  const client = new x402HTTPClient(new x402Client().register('eip155:*', new ExactEvmScheme(account)))
  let clock = Date.now()
  const send = (payment, query = QUESTION, to = url) =>
    post(`${to}/search`, { query }, client.encodePaymentSignatureHeader(payment))
  /** Signs for the seller's terms, with any of them changed. */
  const sign = async (changes = {}) => {
    const required = client.getPaymentRequiredResponse(
      (await post(`${url}/search`, { query: QUESTION })).header,
    )
    return client.createPaymentPayload({ ...required, accepts: [{ ...required.accepts[0], ...changes }] })
  }
  const signAgain = async (payment, { query = QUESTION, signer = account, issuedAt = clock++ } = {}) => {
    const request = { query, nonce: payment.payload.authorization.nonce, issuedAt }
    return {
      ...request,
      payer: account.address,
      signature: await signer.signTypedData(fetchAgainMessage(request)),
    }
  }
  const again = async (payment, options = {}, to = url) =>
    post(`${to}/search/again`, await signAgain(payment, options))
  return { account, address: account.address, client, sign, send, signAgain, again }
}
