import { randomInt } from 'node:crypto'
import { sha256 } from '../../../text/sha256'

/** No vowels, so that a code spells nothing, and no digits to mistake for letters. */
const LETTERS = 'BCDFGHJKLMNPQRSTVWXZ'
const GROUP = 4
const CODE = new RegExp(`^[${LETTERS}]{${3 * GROUP}}$`)

/**
 * Returns the letters that open every code for a team or an owner. They tell `knos approve` which server to ask,
 * so that no other is shown the code.
 */
export function tagOf(address: string): string {
  const bytes = Buffer.from(sha256(address.toLowerCase()), 'hex').subarray(0, GROUP)
  return [...bytes].map((byte) => LETTERS[byte % LETTERS.length]).join('')
}

/** Returns a code for a person to type: the tag, and one of 20^8. */
export function newCode(address: string): string {
  const random = Array.from({ length: 2 * GROUP }, () => LETTERS[randomInt(LETTERS.length)])
  return inGroups(tagOf(address) + random.join(''))
}

/** Returns a code as it was shown, whatever the case and spacing that it was typed in. */
export function readCode(typed: string): string | undefined {
  const letters = typed.toUpperCase().replace(/[\s\p{Pd}]/gu, '')
  return CODE.test(letters) ? inGroups(letters) : undefined
}

function inGroups(letters: string): string {
  return [0, 1, 2].map((at) => letters.slice(at * GROUP, (at + 1) * GROUP)).join('-')
}
