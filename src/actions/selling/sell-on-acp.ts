import { join } from 'node:path'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { knosHome } from '../../machine'
import { acpChain, createAgent } from '../../market/acp/connect'
import { readAcpCredentials } from '../../market/acp/credentials'
import { type FundedJob, type Provider, startProvider } from '../../market/acp/provider'
import { type AcpSdk, loadAcpSdk } from '../../market/acp/sdk'
import { openMarket } from '../../market/database'
import { formatPrice } from '../../market/price'
import type { Reply } from '../../reply'
import { tryFileLock } from '../../store/file-lock'
import { oneLine } from '../../text/phrases'
import { deliver } from './deliver'
import { type MakeOfferParameters, makeOffer } from './make-offer'
import type { OfferPreview } from './preview-offer'

export type SellOnAcpParameters = MakeOfferParameters & {
  /** Virtuals' SDK, if it is not to be loaded from beside knos. */
  sdk?: AcpSdk | undefined
}

export type SellingOnAcp = OfferPreview & {
  network: string
  chainId: number
  payTo: string
  sweep: Provider['sweep']
  close(): Promise<void>
}

/** Starts answering paid jobs on Virtuals' marketplace, those left open included, and returns how to stop. */
export async function sellOnAcp(context: Context, parameters: SellOnAcpParameters): Promise<SellingOnAcp> {
  const { machine, onNotice } = context
  const { offer, preview, network, repo, announce } = await makeOffer(context, parameters)
  const chain = acpChain(network.name)
  const credentials = readAcpCredentials(machine, onNotice)
  const sdk = parameters.sdk ?? (await loadAcpSdk())
  onNotice('ACP uploads every answer to Virtuals in plain text.')

  const wallet = credentials.walletAddress
  const market = openMarket(machine)
  const unlock = tryFileLock(join(knosHome(machine), 'locks', `acp-${chain.id}-${wallet}`))
  const withdraw = announce()
  const release = (): void => {
    withdraw()
    market.close()
    unlock?.()
  }
  const answer = ({ id, price, ...job }: FundedJob): Promise<Reply> =>
    deliver(context, { ...job, offer, payment: `${formatPrice(price)} USDC in escrow for ACP job ${id}` })
  const describe = (error: unknown): string =>
    oneLine(String(error).replaceAll(credentials.signerPrivateKey, '…'), 200)
  try {
    if (!unlock)
      throw new KnosError('acp_busy', `Another knos process is already selling as ${wallet}.`, {
        hint: 'Stop it first: two would answer each job twice.',
      })
    const agent = await createAgent(sdk, credentials, chain)
    const seller = { sdk, agent, market, wallet, offer, repo, answer, onNotice, describe }
    const { sweep, stop } = await startProvider({ ...seller, chainId: chain.id, now: machine.now })
    return {
      ...preview,
      network: network.name,
      chainId: chain.id,
      payTo: wallet,
      sweep,
      close: () => stop().finally(release),
    }
  } catch (error) {
    release()
    if (error instanceof KnosError) throw error
    throw new KnosError('acp_failed', `The marketplace could not be joined (${describe(error)}).`, {
      hint: `Check the connection, and that acp.json holds an agent registered for ${network.name}.`,
    })
  }
}
