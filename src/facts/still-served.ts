import { agentScope, teammateScope } from '../access/scopes'
import type { Checkout } from '../project/project'
import { isInForce, listShares } from '../store/access/shares'
import { passageById } from '../store/memory/read-passages'
import { servedNote } from '../text/fact-notes'
import type { Written } from './write-fact'

export const AGENTS = 'agents'

/**
 * Returns a function that says who is still given a superseded fact, because they cannot see what
 * replaced it: `agents`, and each teammate by name or address.
 */
export function stillServedTo(checkout: Checkout): (id: string) => string[] {
  const now = checkout.machine.now()
  const shares = listShares(checkout.access).filter((share) => isInForce(share, now))
  const names = new Map(shares.map(({ reader, readerName }) => [reader, readerName ?? reader]))
  const readers = [
    { name: AGENTS, scope: agentScope(checkout) },
    ...[...names].map(([reader, name]) => ({
      name,
      scope: teammateScope(
        checkout,
        shares.filter((share) => share.reader === reader),
      ),
    })),
  ]
  return (id) => readers.filter(({ scope }) => passageById(scope, id)).map(({ name }) => name)
}

/** Returns what the owner may not expect after writing a fact: that teammates do not get it, or still get the old one. */
export function sharingNotes(
  checkout: Checkout,
  { id, superseded, withheld }: Omit<Written, 'conflicts'>,
): string[] {
  const servedTo = withheld || superseded.length > 0 ? stillServedTo(checkout) : () => []
  const anyway = withheld ? servedTo(id).filter((name) => name !== AGENTS) : []
  const kept =
    anyway.length > 0
      ? `It is not approved, but ${anyway.join(', ')} can read it, through --facts all or --sessions.`
      : 'It is kept from teammates, as it was.'
  return [
    ...(withheld ? [`${kept} To share it: knos facts approve ${id}`] : []),
    ...superseded.flatMap((old) => {
      const readers = servedTo(old.id)
      return readers.length > 0 ? [servedNote(old.id, readers)] : []
    }),
  ]
}
