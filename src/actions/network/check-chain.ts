import type { Admitted } from '../../access/admit'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { findWallet } from '../../chain/wallet/wallet'
import { type Check, type Finding, failure } from '../../doctor/check'
import { wallet } from '../wallet/wallet'
import { network } from './network'

/** Returns a check of the network and its contract, and of the wallet. It makes no wallet and sends nothing. */
export async function checkChain(context: Context): Promise<Check[]> {
  requireOwner(context, 'check the chain')
  const run = async (
    name: string,
    check: (context: Admitted<'owner'>) => Promise<Finding>,
  ): Promise<Check> => {
    try {
      return { area: 'chain', name, ...(await check(context)) }
    } catch (error) {
      return { area: 'chain', name, ...failure(error) }
    }
  }
  const reached = await run('network', checkNetwork)
  return reached.status === 'failed' ? [reached] : [reached, await run('wallet', checkWallet)]
}

async function checkNetwork(context: Admitted<'owner'>): Promise<Finding> {
  const { network: name, blockNumber, deployed } = await network(context)
  const detail = `${name} is at block ${blockNumber}`
  if (deployed || name === 'local') return { status: 'ok', detail }
  return {
    status: 'warning',
    detail: `${detail}, and the contract is not there.`,
    fix: 'Run `knos network deploy`.',
  }
}

async function checkWallet(context: Admitted<'owner'>): Promise<Finding> {
  if (!findWallet(context.machine)) return { status: 'ok', detail: 'None yet; one is made when first needed' }
  const { address, balance, faucet, network: name } = await wallet(context)
  const detail = `${address} has ${balance ?? 'an unknown amount of'} ETH`
  if (Number(balance) > 0 || name === 'local') return { status: 'ok', detail }
  return { status: 'warning', detail, fix: `Sharing needs a little for gas${faucet ? `: ${faucet}` : '.'}` }
}
