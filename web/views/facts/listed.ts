import type { Fact } from '../../../src/facts/record'
import type { Result } from '../../api'

/** A fact of this machine's, or with `team`, a teammate's. */
export type Listed = Fact & { topic: string; team?: string }

/** Reads the facts again, and shows the one with this id. */
export type Reload = (id: string) => Promise<void>

export type FromTeams = Result<'listTeammatesFacts'>

/** Returns this machine's facts and teammates' as one outline. */
export function withTeammates(own: readonly Listed[], { facts, disputed }: FromTeams): Listed[] {
  const marked = own.map((fact) => {
    const disputedBy = fact.status === 'current' && disputed[fact.id]
    return disputedBy ? { ...fact, disputedBy } : fact
  })
  const order = ({ topic }: Listed): string => topic.toLowerCase()
  return [...marked, ...facts].sort((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)))
}
