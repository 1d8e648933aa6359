import type { PaymentRequirements, SettleResponse } from '@x402/core/types'
import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { type Chain, explainChainError, openChain } from '../../chain/chain'
import { findWallet } from '../../chain/wallet/wallet'
import { openMarket } from '../../market/database'
import { describeOffer } from '../../market/offer'
import { offerTrouble } from '../../market/on-sale'
import { openPayments, type SettledSale } from '../../market/payments'
import { formatPrice } from '../../market/price'
import type { AgainRequest } from '../../market/protocol'
import { openSettlement } from '../../market/settlement'
import type { Reply } from '../../reply'
import { toQuestion } from '../../search/to-question'
import { signerOf } from '../../sharing/own-wallet'
import { resolvePeople } from '../../sharing/people'
import type { Database } from '../../store/database'
import { answerBuyer } from './answer-buyer'
import { deliver } from './deliver'
import { type MadeOffer, type MakeOfferParameters, makeOffer } from './make-offer'
import type { OfferPreview } from './preview-offer'

export type OpenShopParameters = MakeOfferParameters & {
  /** The address, Basename or ENS name that is paid; this machine's wallet by default. */
  payTo?: string | undefined
  /** The URL of an x402 facilitator. Without one, knos settles by itself. */
  facilitator?: string | undefined
}

export type Sold = { reply: Reply; receipt: SettleResponse }

/** An offer that is open to x402 buyers, without the HTTP around it. */
export type Shop = {
  summary: OfferPreview & {
    network: string
    chainId: number
    token: { address: string; symbol: string }
    payTo: string
    /** The wallet that pays the fees; null when a facilitator does. */
    settler: string | null
  }
  description: string
  terms: PaymentRequirements
  /** Throws if the offer is suspended, so that no buyer is asked to pay for it. */
  requireOpen(): Promise<void>
  /** Returns the answer to a question once its payment, an x402 header, has settled. */
  sell(question: string, payment: string): Promise<Sold>
  /** Returns the answer to a question that its payer has already paid for. */
  sellAgain(request: AgainRequest): Promise<Sold>
  /** Lets the sales under way finish first. */
  close(): Promise<void>
}

/** Returns a shop that sells answers from these folders, once it has checked that it can be paid. */
export async function openShop(context: Context, parameters: OpenShopParameters): Promise<Shop> {
  const made = await makeOffer(context, parameters)
  const payTo = await payeeOf(context, parameters.payTo, made)
  const market = openMarket(context.machine)
  const chain = await openChain(context.machine, made.network)
  const withdraw = made.announce()
  const release = (): void => {
    withdraw()
    market.close()
    chain.close()
  }
  try {
    return await shopFor(context, { ...made, chain, market, payTo }, parameters.facilitator, release)
  } catch (error) {
    release()
    throw explainChainError(error)
  }
}

type Seller = MadeOffer & { chain: Chain; market: Database; payTo: `0x${string}` }

/** Being paid needs no key, so a wallet that exists is not unlocked. */
async function payeeOf(
  context: Context,
  typed: string | undefined,
  { network }: MadeOffer,
): Promise<Seller['payTo']> {
  if (typed === undefined) return (findWallet(context.machine) ?? signerOf(context)).address
  const [{ address }] = await resolvePeople(context.machine, typed, { known: [], network })
  return address
}

async function shopFor(
  context: Context,
  seller: Seller,
  url: string | undefined,
  release: () => void,
): Promise<Shop> {
  const { offer, preview, chain, payTo } = seller
  const { facilitator, token, settler } = await openSettlement(chain, url)
  const payments = await openPayments({ ...seller, facilitator, token, onTrouble: context.onNotice })
  const underWay = new Set<Promise<Sold>>()

  function answerOncePaid(question: string, settle: () => Promise<SettledSale>, note: string): Promise<Sold> {
    const sale = settle()
      .then(async ({ payer, folders, transfer, settledBy }) => {
        const payment = `${formatPrice(BigInt(transfer.authorization.value))} ${token.symbol} in ${settledBy}${note}`
        const reply = await deliver(context, { offer, folders, buyer: payer, question, payment })
        return {
          reply,
          receipt: { success: true, transaction: settledBy, network: payments.terms.network, payer },
        }
      })
      .catch((error: unknown) => Promise.reject(explainChainError(error)))
      .finally(() => underWay.delete(sale))
    underWay.add(sale)
    return sale
  }

  return {
    summary: {
      ...preview,
      network: chain.name,
      chainId: chain.chainId,
      payTo,
      settler,
      token: { address: token.address, symbol: token.symbol },
    },
    description: describeOffer(preview.repo, offer),
    terms: payments.terms,
    async requireOpen(): Promise<void> {
      requireOwner(context, 'sell')
      const trouble = await offerTrouble(checkoutOf(context), offer)
      if (trouble) throw trouble
    },
    async sell(typed, payment): Promise<Sold> {
      const question = toQuestion(typed)
      const settle = async (): Promise<SettledSale> => {
        const sale = await payments.verify(payment, question)
        // A trial run, so that nobody is charged while the memory cannot be read. The real one follows the
        // settlement, because a path may be marked private in the meantime.
        await answerBuyer(context, { offer, question })
        return payments.collect(sale)
      }
      return answerOncePaid(question, settle, '')
    },
    async sellAgain(request): Promise<Sold> {
      const question = toQuestion(request.query)
      return answerOncePaid(question, () => payments.recall(request, question), ', fetched again')
    },
    async close(): Promise<void> {
      await Promise.allSettled(underWay)
      release()
    },
  }
}
