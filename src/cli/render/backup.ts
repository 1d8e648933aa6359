import type { PausedShare } from '../../backup/paused-shares'
import type { ProjectSummary } from '../../backup/summary'
import type { Backup } from '../../backup/write-backup'
import { counted } from '../../text/phrases'

/** Returns "3 facts, 1 session, 2 private rules", leaving out what there is none of. */
export function describeHoldings({ facts, sessions, rules, shares }: ProjectSummary): string {
  const counts = Object.entries({ fact: facts, session: sessions, 'private rule': rules, share: shares })
  return (
    counts.flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : [])).join(', ') ||
    'nothing but what git has'
  )
}

/** Returns a row for each kind of thing that belongs to no one repo. */
export function machineRows({
  personalFacts,
  workspaces,
  teams,
  slices,
}: Pick<Backup, 'personalFacts' | 'workspaces' | 'teams' | 'slices'>): string[][] {
  return [
    ['personal', personalFacts > 0 ? counted(personalFacts, 'fact') : ''],
    ['workspaces', workspaces.join(', ')],
    ['teams', teams.join(', ')],
    ['hub', slices > 0 ? counted(slices, 'slice') : ''],
  ].filter(([, what]) => what)
}

/** Returns a share's folder, reader and terms. */
export function shareCells({
  repo,
  path,
  reader,
  readerName,
  branch,
  commits,
  sessions,
  expiresAt,
}: PausedShare): string[] {
  const terms = [
    branch,
    `commits: ${commits}`,
    sessions && 'with sessions',
    expiresAt && `until ${expiresAt}`,
  ]
  return [path === '.' ? repo : `${repo}/${path}`, readerName ?? reader, terms.filter(Boolean).join(', ')]
}
