import { KnosError } from '../errors'

const REFUSALS = {
  payment_required: ['This question costs money.', 'Pay with any x402 client, such as `knos buy`.'],
  bad_payment: [
    'That is not an x402 version 2 payment by EIP-3009 transfer.',
    'Sign one for the terms given.',
  ],
  wrong_terms: ['The payment is not for these terms.', 'Sign one for the terms given.'],
  payment_expired: ['The payment has expired.', "Sign a new one, and check your machine's clock."],
  payment_invalid: ['The payment did not pass verification.', 'Sign a new one for the terms given.'],
  insufficient_funds: ['The paying wallet holds less than the price.', 'Fund it, then try again.'],
  payment_used: [
    'That payment has been used.',
    'Its payer can fetch the answer again with a fresh signature.',
  ],
  payment_void: ['The payment expired or was cancelled before it settled.', 'Nothing was paid, so pay anew.'],
  payment_unsettled: [
    'The payment has not settled.',
    'Ask for the same answer again shortly, without paying anew.',
  ],
  bad_signature: [
    "The signature is not the payer's, or is not fresh.",
    "Sign again, and check your machine's clock.",
  ],
  unknown_sale: ['No payment for that question is on record here.', 'Buy the answer.'],
} as const

export type RefusalCode = keyof typeof REFUSALS

/** A seller's "no". Only these reach a buyer in words: any other error may name a path or a node. */
export class Refusal extends KnosError {
  declare readonly code: RefusalCode

  constructor(code: RefusalCode, reason?: string) {
    const [message, hint] = REFUSALS[code]
    // A facilitator's reason is passed on only if it is one of x402's codes.
    super(code, reason && /^\w{1,80}$/.test(reason) ? `${message.slice(0, -1)} (${reason}).` : message, {
      hint,
    })
  }
}
