import { randomBytes } from 'node:crypto'
import { encodeFunctionData, getAddress, toHex } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import type { HardhatNode } from './hardhat-node'
import { compileFixture } from './solidity'

export const newAccount = () => privateKeyToAccount(generatePrivateKey())
export const randomAddress = () => getAddress(toHex(randomBytes(20)))
export const randomId = () => toHex(randomBytes(32))

/** Puts a contract of Doubles.sol at an address on the node, and returns a way to call it. */
export async function installDouble(node: HardhatNode, contract: string, address: string = randomAddress()) {
  const { abi, runtime } = compileFixture('Doubles.sol', contract)
  await node.rpc('hardhat_setCode', address, runtime)
  const [from] = await node.rpc('eth_accounts')
  const send = (functionName: string, ...args: unknown[]) =>
    node.rpc('eth_sendTransaction', {
      from,
      to: address,
      data: encodeFunctionData({ abi, functionName, args }),
    })
  return { address, send }
}
