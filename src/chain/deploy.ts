import { type Address, concat, getContractAddress, type Hex, type LocalAccount, size } from 'viem'
import { getCode } from 'viem/actions'
import { KnosError } from '../errors'
import { bytecode as accessBytecode, address as contract } from './artifacts/knos-access'
import type { Chain } from './chain'
import { DEPLOYER, DEPLOYER_CODE, SALT } from './create2'
import { type Head, isDevelopmentNode, readPinned } from './fresh'
import { sendTransaction } from './send'

/** Sending and storing a byte of code costs 216. */
const GAS_PER_BYTE = 250n

/** Returns whether there is code at an address, KnosAccess's unless another is given. */
export function isDeployed(
  chain: Chain,
  address: Address = contract,
): Promise<{ head: Head; value: boolean }> {
  return readPinned(chain, async (blockNumber) =>
    Boolean(await getCode(chain.client, { address, blockNumber })),
  )
}

/** Throws where a deployment costs money, which is spent only by `network deploy` with these `flags`. */
export async function requireFreeDeployment(chain: Chain, ...flags: string[]): Promise<void> {
  if (chain.testnet || (await isDevelopmentNode(chain))) return
  const command = ['knos network deploy', ...flags, '--network', chain.name].join(' ')
  throw new KnosError(
    'not_deployed',
    `The contract is not on ${chain.name} yet, and deploying it there costs money.`,
    { hint: `Run \`${command}\` once, then try again.` },
  )
}

/** The transaction is null if the contract was already there. */
export type Deployment = { address: Address; transaction: Hex | null }

/**
 * Deploys code, KnosAccess unless other is given, to the one address it has on every chain. Anyone may, as
 * the deployer gets no rights. The caller holds the wallet's turn.
 */
export async function deploy(
  chain: Chain,
  account: LocalAccount,
  bytecode: Hex = accessBytecode,
): Promise<Deployment> {
  const address = getContractAddress({ opcode: 'CREATE2', from: DEPLOYER, salt: SALT, bytecode })
  const exists = async (): Promise<boolean> => (await isDeployed(chain, address)).value
  if (await exists()) return { address, transaction: null }
  await ensureDeployer(chain)
  // A node that has yet to see the deployer would estimate a plain transfer.
  const minGas = 100_000n + GAS_PER_BYTE * BigInt(size(bytecode))

  const outcome = await sendTransaction(chain, account, {
    to: DEPLOYER,
    data: concat([SALT, bytecode]),
    minGas,
  }).catch(async (error: unknown) => {
    // Somebody else's deployment, landing first, makes this one revert and serves just as well.
    if (await exists().catch(() => false)) return undefined
    throw error
  })
  if (await exists())
    return { address, transaction: outcome?.status === 'mined' ? outcome.receipt.transactionHash : null }
  throw new KnosError('transaction_unconfirmed', `The deployment left no contract at ${address}.`, {
    hint: 'Run the command again.',
  })
}

async function ensureDeployer(chain: Chain): Promise<void> {
  if ((await isDeployed(chain, DEPLOYER)).value) return
  if (!(await isDevelopmentNode(chain)))
    throw new KnosError(
      'no_deployer',
      `Network ${chain.name} lacks the standard CREATE2 deployer at ${DEPLOYER}.`,
      { hint: 'Install it from github.com/Arachnid/deterministic-deployment-proxy, or use another network.' },
    )
  await chain.network.request({ method: 'hardhat_setCode', params: [DEPLOYER, DEPLOYER_CODE] })
  // Reads are pinned to a block, and the new code belongs to none until one is mined.
  await chain.network.request({ method: 'evm_mine', params: [] })
}
