import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { encodePaymentSignatureHeader } from '@x402/core/http'
import type { Hex, LocalAccount } from 'viem'
import { z } from 'zod'
import { errorCode, KnosError, messageOf } from '../errors'
import { OwnerReply } from '../remote/owner-reply'
import { httpTransport } from '../remote/transports/http'
import type { Reply } from '../reply'
import type { Database } from '../store/database'
import { printableData, printableLine } from '../text/printable'
import { SECOND } from '../text/time'
import { digestOf, dropPurchase, findPurchase, savePurchase } from './database'
import { bytes32, decodeHeader, fetchAgainMessage, HEADERS, PATHS } from './protocol'
import { chooseQuote, type Quote, type SignedPayment, signPayment } from './sign-payment'

export type PurchaseOptions = {
  market: Database
  account: LocalAccount
  origin: string
  question: string
  network: string
  /** In millionths of USDC. */
  max: bigint
  now: () => number
}

export type Bought = {
  reply: Pick<Reply, 'status' | 'answers'>
  quote: Quote
  /** As the seller reports it. */
  transaction: Hex | null
  /** Whether an earlier run had paid for it. */
  paidEarlier: boolean
}

type Purchase = { quote: Quote; payment: SignedPayment }

/** The pauses before each attempt to fetch an answer that may have been paid for. */
const PAUSES_MS = [0, 250, 1000]
/** After these the payment has been taken, or may yet be. */
const IN_DOUBT = ['unreachable', 'payment_used', 'payment_unsettled', 'seller_failed']
/** After these the seller has been paid nothing for the question. */
const UNPAID = ['unknown_sale', 'payment_void']
const SELLERS_CODES = [...IN_DOUBT, ...UNPAID, 'insufficient_funds', 'rate_limited']
/** A payment with less time than this left is not worth sending again. */
const LEAST_LIFE_MS = 30 * SECOND

const Refused = z.object({ error: z.object({ code: z.string(), message: z.string() }) })
const Receipt = z.object({ transaction: bytes32 })

/**
 * Returns a paid answer. One call signs at most one payment, within the cap, and records it before sending
 * it. So after a lost reply or a crash, the answer is fetched again and not bought again.
 */
export async function purchase(options: PurchaseOptions): Promise<Bought> {
  const { market, account, origin, question, network, now } = options
  const key = digestOf(market, account.address, network, origin, question)
  const delivered = (bought: Bought): Bought => {
    dropPurchase(market, key)
    return bought
  }

  const earlier = findPurchase<Purchase>(market, key)
  const recovered = earlier && (await fetchAgain(options, earlier).catch(passOver(UNPAID)))
  if (recovered) return delivered({ ...recovered, paidEarlier: true })

  const asked = await post(origin + PATHS.search, { query: question })
  if (asked.status !== 402) throw await refusalIn(asked, origin)
  const quote = chooseQuote(asked.headers.get(HEADERS.terms), options)
  // Sending the same payment again means that at most one can ever settle.
  const lifeLeft = Number(earlier?.payment.payload.authorization.validBefore) * SECOND - now()
  const current =
    earlier && lifeLeft > LEAST_LIFE_MS && isDeepStrictEqual(earlier.quote, quote)
      ? earlier
      : { quote, payment: await signPayment(account, quote, origin + PATHS.search) }
  savePurchase(market, key, current)
  return delivered(await pay(options, current))
}

async function pay(options: PurchaseOptions, purchase: Purchase): Promise<Bought> {
  const { origin, question, account } = options
  const header = { [HEADERS.payment]: encodePaymentSignatureHeader(purchase.payment) }
  try {
    return await readAnswer(await post(origin + PATHS.search, { query: question }, header), origin, purchase)
  } catch (error) {
    if (errorCode(error) === 'insufficient_funds')
      throw new KnosError(
        'insufficient_funds',
        `Wallet ${account.address} holds too little ${purchase.quote.token.symbol}.`,
        { hint: `Send it some on ${options.network}, and run the command again. It needs no ETH.` },
      )
    if (!IN_DOUBT.includes(errorCode(error))) throw error
    for (const pause of PAUSES_MS) {
      await sleep(pause)
      const bought = await fetchAgain(options, purchase).catch(() => undefined)
      if (bought) return bought
    }
    throw new KnosError(
      'answer_not_delivered',
      `The payment was sent, and no answer came. ${messageOf(error)}`,
      {
        hint: 'Run the same command within a day: it fetches the answer without paying twice.',
        cause: error,
      },
    )
  }
}

async function fetchAgain(
  { account, origin, question, now }: PurchaseOptions,
  purchase: Purchase,
): Promise<Bought> {
  const request = {
    query: question,
    nonce: purchase.payment.payload.authorization.nonce,
    issuedAt: Math.round(now()),
  }
  const signature = await account.signTypedData(fetchAgainMessage(request))
  return readAnswer(
    await post(origin + PATHS.again, { ...request, payer: account.address, signature }),
    origin,
    purchase,
  )
}

function post(url: string, body: object, headers: Record<string, string> = {}): Promise<Response> {
  return httpTransport.dial(url, {
    method: 'POST',
    // Over a kept connection, a request may be sent again unasked. Only the buyer repeats a payment.
    headers: { 'content-type': 'application/json', connection: 'close', ...headers },
    body: JSON.stringify(body),
  })
}

async function readAnswer(response: Response, origin: string, { quote }: Purchase): Promise<Bought> {
  if (!response.ok) throw await refusalIn(response, origin)
  const said = OwnerReply.safeParse(await response.json().catch(() => undefined)).data
  if (!said)
    throw new KnosError('bad_reply', `${origin} was sent the payment, and its reply is not a knos answer.`, {
      hint: 'Tell the seller. The same command asks again for what was paid for.',
    })
  const transaction =
    Receipt.safeParse(decodeHeader(response.headers.get(HEADERS.receipt))).data?.transaction ?? null
  return {
    reply: printableData({ status: said.status, answers: said.answers }),
    quote,
    transaction,
    paidEarlier: false,
  }
}

async function refusalIn(response: Response, origin: string): Promise<KnosError> {
  const said = Refused.safeParse(await response.json().catch(() => undefined)).data?.error
  const code =
    SELLERS_CODES.find((known) => known === said?.code) ??
    (response.status >= 500 ? 'seller_failed' : 'seller_refused')
  const words = said ? `: "${printableLine(said.message, 200)}"` : ', not as `knos sell` does.'
  return new KnosError(code, `${origin} answered HTTP ${response.status}${words}`, {
    hint: 'Check that the URL is one that `knos sell` printed, and run the same command again later.',
  })
}

function passOver(codes: readonly string[]): (error: unknown) => undefined {
  return (error) => {
    if (!codes.includes(errorCode(error))) throw error
    return undefined
  }
}
