import { type Address, getAddress, zeroAddress } from 'viem'
import { KnosError } from '../errors'
import { printableLine } from '../text/printable'

/** Returns whether the text is meant as a name, such as alice.base.eth, and not as an address. */
export function isName(typed: string): boolean {
  return /^[^\s/:]+\.[^\s/:.]+$/.test(typed.trim()) && typed.length <= 255
}

/** Returns the checksummed address. One letter case is accepted; mixed case must be the checksum. */
export function parseAddress(typed: string): Address {
  const text = typed.trim()
  const digits = /^0x([0-9a-f]{40})$/i.exec(text)?.[1]
  const refuse = (message: string, hint: string): KnosError => new KnosError('bad_address', message, { hint })
  if (!digits) {
    // A private key pasted by mistake must not reach a terminal's scrollback or an agent's transcript.
    const shown = /[0-9a-f]{48}/i.test(text) ? 'That' : `"${printableLine(text, 50)}"`
    throw refuse(
      `${shown} is not an address.`,
      'Give 0x and 40 hex digits, as `knos wallet` shows them, or a name such as alice.base.eth.',
    )
  }
  const address = getAddress(`0x${digits.toLowerCase()}`)
  if (![digits.toLowerCase(), digits.toUpperCase(), address.slice(2)].includes(digits))
    throw refuse(`${text} has a bad checksum, so a character is probably wrong.`, 'Copy the address again.')
  if (address === zeroAddress)
    throw refuse('Nobody holds the zero address.', 'Ask for the address that `knos wallet` shows.')
  return address
}
