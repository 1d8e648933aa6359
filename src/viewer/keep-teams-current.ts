import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import { sendChanges } from '../actions/teams/send-changes'
import { toKnosError } from '../errors'
import { mayHaveTeams } from '../sharing/teams/team-records'
import type { InTouch } from '../team/keep-in-touch'
import type { Run } from './operation'
import type { OPERATIONS } from './operations'

/** The actions that can change what a team is shown, and send nothing themselves. */
const CHANGES: ReadonlySet<string> = new Set<keyof typeof OPERATIONS>([
  'remember',
  'forget',
  'supersedeFact',
  'restoreFact',
  'keepFact',
  'correctFact',
  'settleSuggestions',
  'approveFacts',
  'addPrivate',
  'removePrivate',
  'allowPrivate',
  'disallowPrivate',
])

/**
 * Keeps this machine's teams up to date for as long as the viewer runs, and returns a wrapper for each operation:
 * one that changes something ends only when the hub has that, or the person has been told that it does not.
 */
export function keepTeamsCurrent(base: Context): (name: string, run: Run) => Run {
  requireOwner(base, 'open the viewer')
  let loop: Promise<InTouch> | undefined
  const touch = (cwd: string): void => {
    if (!mayHaveTeams(base.machine)) return
    loop ??= import('../team/keep-in-touch').then(({ keepInTouch }) => keepInTouch(base))
    loop.then((inTouch) => inTouch.touch(cwd, false)).catch(() => {})
  }
  touch(base.cwd)

  return (name, run) => async (context, onStep) => {
    const result = await run(context, onStep)
    if (CHANGES.has(name))
      await sendChanges(context).catch((thrown: unknown) => {
        const { message, hint } = toKnosError(thrown)
        context.onNotice(`${message} ${hint}`)
      })
    touch(context.cwd)
    return result
  }
}
