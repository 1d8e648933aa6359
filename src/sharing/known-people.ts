import type { Address } from 'viem'

/** An address, with the name that it was given by, if any. */
export type Person = { address: Address; name: string | null }

/** Returns the people already known by this address or name. It never looks a name up. */
export function findKnown<Known extends Person>(known: readonly Known[], typed: string): Known[] {
  const text = fold(typed)
  return known.filter(
    ({ address, name }) => address.toLowerCase() === text || (name !== null && fold(name) === text),
  )
}

/** Returns the readers of some shares. */
export function readersOf(shares: readonly { reader: Address; readerName: string | null }[]): Person[] {
  return shares.map(({ reader, readerName }) => ({ address: reader, name: readerName }))
}

/** Returns a name in the form in which names are compared. */
export function fold(text: string): string {
  return text.trim().normalize('NFKC').toLowerCase()
}
