import { type FacilitatorClient, x402ResourceServer } from '@x402/core/server'
import type { PaymentPayload, PaymentRequirements, VerifyError } from '@x402/core/types'
import { ExactEvmScheme } from '@x402/evm/exact/server'
import type { Address, Hex } from 'viem'
import { verifyTypedData } from 'viem/actions'
import { z } from 'zod'
import type { Chain } from '../chain/chain'
import type { Database } from '../store/database'
import { oneLine } from '../text/phrases'
import { DAY, MINUTE, SECOND } from '../text/time'
import {
  digestOf,
  dropSalesBefore,
  findSale,
  openSale,
  recordSettled,
  recordUnused,
  type Sale,
  spendRequest,
} from './database'
import type { Offer } from './offer'
import { type AgainRequest, decodeHeader, fetchAgainMessage, SignedTransfer } from './protocol'
import { Refusal } from './refusal'
import { networkId, type Token } from './token'
import { readStanding, tracePayment } from './trace-payment'

export type PaymentsOptions = {
  chain: Chain
  market: Database
  facilitator: FacilitatorClient
  token: Token
  payTo: Address
  offer: Offer
  /** Tells this repo's sales from another's. */
  repo: string
  /** Told why a payment did not settle. That is for the seller alone. */
  onTrouble: (reason: string) => void
}

export type SettledSale = Sale & { settledBy: Hex }

/** Takes payments for one offer. Each method throws a `Refusal` for a buyer who gets nothing. */
export type Payments = {
  terms: PaymentRequirements
  /** Checks a payment header, and returns the sale that it would make. No money moves. */
  verify(header: string, question: string): Promise<Sale>
  /** Claims a verified payment for its question, and returns once the money has moved. */
  collect(sale: Sale): Promise<SettledSale>
  /** Returns an earlier sale to its payer, settling it first if that was cut short. */
  recall(request: AgainRequest, question: string): Promise<SettledSale>
}

const PAYMENT_SECONDS = 300
const FETCH_AGAIN_MS = DAY
const SIGNATURE_MS = 5 * MINUTE

const Payment = z.object({
  x402Version: z.literal(2),
  accepted: z.object({ scheme: z.string(), network: z.string(), asset: z.string() }),
  payload: SignedTransfer,
})

/** Returns the means to be paid for the offer. */
export async function openPayments(options: PaymentsOptions): Promise<Payments> {
  const { chain, market, facilitator, token, payTo, offer, repo, onTrouble } = options
  const { now } = chain.machine
  const network = networkId(chain.chainId)
  const server = new x402ResourceServer(facilitator).register(network, new ExactEvmScheme())
  await server.initialize()
  const [terms] = (await server.buildPaymentRequirements({
    scheme: 'exact',
    network,
    payTo,
    price: {
      asset: token.address,
      amount: String(offer.price),
      extra: { name: token.name, version: token.version },
    },
    maxTimeoutSeconds: PAYMENT_SECONDS,
  })) as [PaymentRequirements]
  const settling = new Map<string, Promise<SettledSale>>()

  /** A sale keeps the price and payee that it was made with, whatever the offer has become. */
  const paymentOf = (payload: SignedTransfer): PaymentPayload => {
    const { to, value } = payload.authorization
    return { x402Version: 2, accepted: { ...terms, payTo: to, amount: value }, payload }
  }

  async function verify(header: string, question: string): Promise<Sale> {
    const parsed = Payment.safeParse(decodeHeader(header))
    if (!parsed.success) throw new Refusal('bad_payment')
    const { accepted, payload } = parsed.data
    const { from, to, value, nonce, validBefore } = payload.authorization
    const sameMoney =
      accepted.network === network && accepted.asset.toLowerCase() === token.address.toLowerCase()
    if (accepted.scheme !== 'exact' || !sameMoney || to !== payTo || BigInt(value) !== offer.price)
      throw new Refusal('wrong_terms')
    if (BigInt(validBefore) <= now() / SECOND) throw new Refusal('payment_expired')

    const { head, used, balance } = await readStanding(chain, token.address, payload.authorization)
    if (used) throw new Refusal('payment_used')
    if (balance < offer.price) throw new Refusal('insufficient_funds')
    const { isValid, invalidReason } = await server
      .verifyPayment(paymentOf(payload), terms)
      .catch((error: VerifyError) => {
        // By name, because x402's CommonJS entry points each have their own copy of the class.
        if (error.name === 'VerifyError') return { isValid: false, invalidReason: error.invalidReason }
        throw error
      })
    if (!isValid) throw new Refusal('payment_invalid', invalidReason)
    return {
      chain: chain.network.key,
      payer: from,
      nonce,
      repo,
      folders: offer.folders,
      digest: digestOf(market, nonce, question),
      transfer: payload,
      unusedAt: head.blockNumber,
      settledBy: null,
      soldAt: Math.round(now()),
    }
  }

  async function collect(sale: Sale): Promise<SettledSale> {
    dropSalesBefore(market, now() - FETCH_AGAIN_MS)
    // One payment verifies any number of times. This row is what makes it buy one answer.
    if (!openSale(market, sale)) throw new Refusal('payment_used')
    return conclude(sale, () => settle(sale))
  }

  async function recall(request: AgainRequest, question: string): Promise<SettledSale> {
    const { payer, nonce, issuedAt, signature } = request
    const signed = { ...fetchAgainMessage(request), address: payer, signature, mode: 'eoa' as const }
    if (Math.abs(now() - issuedAt) > SIGNATURE_MS || !(await verifyTypedData(chain.client, signed)))
      throw new Refusal('bad_signature')
    const sale = findSale(market, { chain: chain.network.key, payer, nonce })
    if (
      sale?.repo !== repo ||
      sale.digest !== digestOf(market, nonce, question) ||
      now() - sale.soldAt > FETCH_AGAIN_MS
    )
      throw new Refusal('unknown_sale')
    if (!spendRequest(market, sale, issuedAt)) throw new Refusal('bad_signature')
    if (sale.settledBy) return { ...sale, settledBy: sale.settledBy }
    return conclude(sale, async () => (await trace(sale)) ?? settle(sale))
  }

  /** Runs `find` and records the transaction it gives, or joins the attempt already under way for the sale. */
  function conclude(sale: Sale, find: () => Promise<Hex>): Promise<SettledSale> {
    const key = sale.payer + sale.nonce
    const attempt =
      settling.get(key) ??
      find()
        .then((settledBy) => {
          recordSettled(market, sale, settledBy)
          return { ...sale, settledBy }
        })
        .finally(() => settling.delete(key))
    settling.set(key, attempt)
    return attempt
  }

  async function settle(sale: Sale): Promise<Hex> {
    const payment = paymentOf(sale.transfer)
    const result = await server.settlePayment(payment, payment.accepted).catch((error: Error) => error)
    if (!(result instanceof Error) && result.success && /^0x[0-9a-f]{64}$/i.test(result.transaction))
      return result.transaction as Hex
    // A failure is no verdict: the reply may have been lost, or somebody else may have sent the transfer.
    const transaction = await trace(sale)
    if (transaction) return transaction
    const reason = result instanceof Error ? result.message : (result.errorMessage ?? result.errorReason)
    onTrouble(`A payment from ${sale.payer} did not settle: ${oneLine(reason ?? 'no reason was given', 300)}`)
    throw new Refusal('payment_unsettled')
  }

  /** Returns the transaction that paid for a sale, or undefined while one still may. */
  async function trace(sale: Sale): Promise<Hex | undefined> {
    const found = await tracePayment(chain, token.address, sale.transfer.authorization, sale.unusedAt)
    if (found.state === 'void') throw new Refusal('payment_void')
    if (found.state === 'unknown') throw new Refusal('payment_unsettled')
    if (found.state === 'settled') return found.transaction
    recordUnused(market, sale, found.block)
    return undefined
  }

  return { terms, verify, collect, recall }
}
