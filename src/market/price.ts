import { KnosError } from '../errors'
import { oneLine } from '../text/phrases'

/** The price of an answer, and the most that `buy` pays, unless told otherwise. */
export const DEFAULT_PRICE = '0.01'

const DECIMALS = 6
const ONE = 10n ** BigInt(DECIMALS)

/** Returns an amount of USDC, such as "0.01" or "$1", in millionths. It never rounds. */
export function parsePrice(typed: string): bigint {
  const [, whole = '', fraction = ''] = /^\$?(\d{0,6})(?:\.(\d{1,6}))?(?: ?usdc)?$/i.exec(typed.trim()) ?? []
  const amount = BigInt(whole + fraction.padEnd(DECIMALS, '0'))
  if (amount > 0n) return amount
  throw new KnosError('bad_price', `"${oneLine(typed, 30)}" is not an amount of USDC.`, {
    hint: 'Give a number from 0.000001 to 999999, with a point and at most six decimals, such as 0.01.',
  })
}

/** Returns millionths of USDC as a person writes them: "0.01". */
export function formatPrice(amount: bigint): string {
  const fraction = String(amount % ONE).padStart(DECIMALS, '0')
  return `${amount / ONE}.${fraction}`.replace(/\.?0*$/, '')
}
