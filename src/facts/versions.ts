import type { Passage } from '../store/memory/passage'
import { archiveEntriesOf, versionsBeside } from '../store/memory/read-facts'
import { passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'

/** Returns the current facts that have replaced this one, or that it has replaced, at any remove. */
export function currentVersions(scope: Scope, fact: Passage): Passage[] {
  const gaveWay = (old: Passage, heir: Passage): boolean =>
    archiveEntriesOf(scope, old).some(({ successor }) => successor === heir.seq)
  // One way at a time: two facts that a third replaced are not versions of each other.
  const walk = (isNext: (from: Passage, to: Passage) => boolean): Passage[] => {
    const found = new Map([[fact.seq, fact]])
    for (const from of found.values())
      for (const to of versionsBeside(scope, from)) if (isNext(from, to)) found.set(to.seq, to)
    return [...found.values()].slice(1)
  }
  return [...walk(gaveWay), ...walk((heir, old) => gaveWay(old, heir))].filter(({ id }) =>
    passageById(scope, id),
  )
}
