import type { Machine } from '../machine'
import type { Repo } from '../repo/find-repo'
import type { CachedClaim } from '../sharing/teams/team-cache'
import { fromCache, withCache } from '../sharing/teams/team-cache'
import type { Claim, Holder } from '../store/memory/claims'

/** A claim from another machine, in the form of a local one. No process here is its holder. */
export type ForeignClaim = Claim & { key: string }

/** Returns the live claims that teammates hold in a clone, as a hub last told of them. It asks no network. */
export function teamClaims(machine: Machine, repo: Pick<Repo, 'commonDir'>): ForeignClaim[] {
  type Row = { claim: string; marks: string; overriders: string }
  const rows = fromCache(machine, (cache) =>
    cache.all<Row>(
      `SELECT c.claim, k.marks, (SELECT json_group_array(json(holder)) FROM overrides v WHERE v.key = c.key) AS overriders
       FROM clones k JOIN claims c USING (team) WHERE k.folder = ? AND c.until > ?`,
      repo.commonDir,
      machine.now(),
    ),
  )
  return (rows ?? []).flatMap((row) => {
    const claim: CachedClaim = JSON.parse(row.claim)
    const marks: string[] = JSON.parse(row.marks)
    return claim.isOwn || !claim.marks.some((mark) => marks.includes(mark))
      ? []
      : [toForeign(claim, JSON.parse(row.overriders))]
  })
}

export function toForeign(
  { key, topic, paths, by, until }: CachedClaim,
  overriders: Holder[] = [],
): ForeignClaim {
  return {
    key,
    id: 0,
    work: [],
    topic: topic ?? 'other work',
    paths,
    secret: false,
    holder: { id: key, name: by },
    overriders,
    since: 0,
    until,
  }
}

/** Lets an agent past teammates' claims. The hub hears of it with the next claims that this project sends. */
export function overrideTeamClaims(machine: Machine, agent: Holder, claims: readonly ForeignClaim[]): void {
  if (claims.length > 0)
    withCache(machine, (cache) => {
      for (const { key } of claims)
        cache.run(
          'INSERT OR REPLACE INTO overrides VALUES (?, ?, ?)',
          key,
          JSON.stringify(agent),
          Math.round(machine.now()),
        )
    })
}
