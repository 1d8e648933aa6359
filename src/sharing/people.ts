import { isName, parseAddress } from '../chain/address'
import type { NetworkChoice } from '../chain/network-choice'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import type { Share } from '../store/access/shares'
import { isNickname } from '../text/nickname'
import type { Person } from './known-people'
import { findKnown, readersOf } from './known-people'

/**
 * Returns every address that `typed` means. A name that is already known keeps its stored addresses, because
 * a name can change hands. Any other Basename or ENS name is looked up now.
 */
export async function resolvePeople(
  machine: Machine,
  typed: string,
  { known, network }: { known: readonly Person[]; network: NetworkChoice },
): Promise<[Person, ...Person[]]> {
  const stored = /^\s*0x/i.test(typed) && !isName(typed) ? [] : findKnown(known, typed)
  const [first, ...others] = new Map(stored.map(({ address, name }) => [address, { address, name }])).values()
  if (first) return [first, ...others]
  if (!isName(typed)) {
    const address = parseAddress(typed)
    return [{ address, name: findKnown(known, address).find(({ name }) => name)?.name ?? null }]
  }
  const { normalName, resolveName } = await import('../chain/names')
  const name = normalName(typed)
  return [{ address: await resolveName(machine, name, network), name }]
}

/** Returns the person under a nickname of the caller's choosing, which must not already mean somebody else. */
export function nicknamed(person: Person, nickname: string | undefined, known: readonly Person[]): Person {
  if (nickname === undefined) return person
  const name = nickname.trim()
  const taken = findKnown(known, name).find(({ address }) => address !== person.address)
  if (!taken && isNickname(name)) return { ...person, name }
  throw new KnosError(
    'bad_name',
    taken ? `${name} already means ${taken.address}.` : 'That cannot be a nickname.',
    { hint: 'Choose another, of up to 40 letters, digits and dashes.' },
  )
}

/** Returns the readers of some shares, latest first. A nickname that has moved to a new key names only that one. */
export function readersByName(shares: readonly Share[]): Person[] {
  const readers = readersOf(shares.toSorted((a, b) => b.sharedAt - a.sharedAt))
  const hasMoved = ({ address, name }: Person): boolean =>
    name !== null && isNickname(name) && findKnown(readers, name)[0]?.address !== address
  return readers.map((reader) => (hasMoved(reader) ? { ...reader, name: null } : reader))
}
