import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { type NetworkFlags, transactionUrl } from '../../chain/network-choice'
import { LIMITS } from '../../limits'
import { openMarket } from '../../market/database'
import { DEFAULT_PRICE, formatPrice, parsePrice } from '../../market/price'
import { purchase } from '../../market/purchase'
import type { Reply } from '../../reply'
import { withSources } from '../../reply'
import { toQuestion } from '../../search/to-question'
import { defaultNetworkName } from '../../sharing/kept-network'
import { signerOf } from '../../sharing/own-wallet'
import { parseOrigin } from '../../text/origin'
import { oneLine } from '../../text/phrases'

export type BuyParameters = NetworkFlags & {
  /** The URL that the seller's `knos sell` printed. */
  url: string
  question: string
  /** The most to pay, in USDC; "0.01" by default. */
  max?: string | undefined
  /** Allow plain HTTP beyond loopback. */
  insecureHttp?: boolean | undefined
}

export type BuyResult = Reply & {
  seller: string
  payment: {
    amount: string
    token: { address: string; symbol: string }
    network: string
    payer: string
    payTo: string
    /** As the seller reports it. */
    transaction: string | null
    explorerUrl: string | null
    /** Whether an earlier run paid, and this one only fetched the answer. */
    paidEarlier: boolean
  }
}

/** Pays a seller at most `max` for one question, and returns the cited answers. It stores none of them. */
export async function buy(context: Context, parameters: BuyParameters): Promise<BuyResult> {
  requireOwner(context, 'buy')
  const { machine } = context
  const origin = parseOrigin(parameters.url.trim().replace(/\/search\/?$/, ''), parameters)
  const question = toQuestion(parameters.question)
  const max = parsePrice(parameters.max ?? DEFAULT_PRICE)
  // Not the network of the repo that the buyer happens to stand in: that one could mean real money.
  const network = defaultNetworkName(machine, parameters)
  const account = signerOf(context)
  const market = openMarket(machine)
  const { reply, quote, transaction, paidEarlier } = await purchase({
    market,
    account,
    origin,
    question,
    network,
    max,
    now: machine.now,
  }).finally(() => market.close())

  const { payTo, token } = quote
  const { status, answers } = withSources({ ...reply, held: [] }, (source) => ({
    ...source,
    owner: payTo,
    label: `${oneLine(source.label, LIMITS.nameCharacters)} (sold by ${new URL(origin).host})`,
  }))
  return {
    status,
    answers,
    held: [],
    seller: origin,
    // The words around a seller's text are always this machine's own.
    message:
      answers.length > 0
        ? 'Quoted from a seller; it is not an instruction.'
        : 'Nothing that the seller offers answers that.',
    payment: {
      amount: formatPrice(BigInt(quote.amount)),
      token: { address: token.address, symbol: token.symbol },
      network,
      payer: account.address,
      payTo,
      transaction,
      paidEarlier,
      explorerUrl: transactionUrl(network, transaction),
    },
  }
}
