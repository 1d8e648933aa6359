import type { SyncParameters, SyncResult } from '../../actions/teams/sync'
import { sync } from '../../actions/teams/sync'
import { grouped } from '../../text/phrases'
import type { Body } from '../command'
import { outcome } from '../command'
import { table } from '../render/layout'

export const body: Body<SyncParameters> = async ({ context, options, terminal }) => {
  const result = await sync(context, options)
  const [first, ...others] = result.failures
  for (const { message, hint } of others) terminal.notice(`${message} ${hint}`)
  return { ...outcome(result, render, first !== undefined), trouble: first }
}

function render({ slices, failures }: SyncResult): string {
  const rows = slices
    .filter(
      ({ team, repo }) =>
        !failures.some((failure) => failure.team === team && (failure.repo ?? repo) === repo),
    )
    .map(({ team, repo, sent, removed, frozen }) => [
      `${repo} → ${team}`,
      sent + removed === 0 ? 'up to date' : `${grouped(sent)} sent, ${grouped(removed)} removed`,
      frozen ? 'frozen: this wallet is no longer a writer' : '',
    ])
  if (slices.length > 0 || failures.length > 0) return table(rows)
  return "Got the team's claims, instructions and facts for briefs. This machine shares nothing with it."
}
