import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { personalScopeAlone } from '../../access/scopes'
import { instructionsIn, lengthWarnings, toInstructionScope } from '../../brief/instruction-scopes'
import { KnosError } from '../../errors'
import { checkLimit, LIMITS } from '../../limits'
import { workspaceNames } from '../../project/workspaces'
import { findCredentials } from '../../secrets/find-credentials'
import { cachedOf } from '../../sharing/teams/team-cache'
import { teamsIfReadable } from '../../sharing/teams/team-records'
import { writeInstructions } from '../../store/memory/instructions'
import type { Store } from '../../store/memory/store'

export type InstructionsParameters = {
  /** Whose they are: `personal`, the default, or the name of a team or a workspace. */
  scope?: string | undefined
  /** The scope's companion, which never leaves this machine. */
  local?: boolean | undefined
  /** Markdown to take the place of what is there. Without it, they are only shown. */
  text?: string | undefined
  clear?: boolean | undefined
}

export type InstructionsResult = { scope: string; local: boolean; text: string; warnings: string[] }

/** Sets, clears or shows the instructions that open every brief. Returns them as they now are. */
export async function instructions(
  context: Context,
  parameters: InstructionsParameters = {},
): Promise<InstructionsResult> {
  requireOwner(context, 'see or set instructions')
  const { local = false, clear = false } = parameters
  const { machine } = context
  const { name: scope, isWorkspace } = toInstructionScope(
    parameters.scope ?? 'personal',
    workspaceNames(machine),
    teamsIfReadable(machine),
  )
  const text = parameters.text?.replace(/\r\n?/g, '\n').trim().toWellFormed()
  if (text !== undefined) {
    if (clear)
      throw new KnosError('bad_option', 'Instructions cannot be both set and cleared.', {
        hint: 'Leave out the file, or --clear.',
      })
    if (!text)
      throw new KnosError('empty', 'The instructions are empty, so nothing was changed.', {
        hint: 'To remove them, use --clear.',
      })
    checkLimit('The text', text.length, LIMITS.factCharacters)
    const [credential] = await findCredentials(text)
    if (credential)
      throw new KnosError(
        'has_credential',
        `Line ${text.slice(0, credential.start).split('\n').length} holds a credential, so nothing was changed.`,
        {
          hint: 'Every agent reads these. Say where the credential is kept instead.',
        },
      )
  }

  const isTeams = !local && !isWorkspace && scope !== 'personal'
  const shared = isTeams
    ? await (await import('../../team/team-instructions')).teamInstructions(context, scope, clear ? '' : text)
    : undefined
  const { projects } = context
  const workspace = isWorkspace ? scope : undefined
  const existing = (): Store | undefined =>
    workspace ? projects.existingApart(workspace) : projects.existingPersonal()
  const store = text && !isTeams ? projects.apart(workspace) : existing()
  if (store && !isTeams && (text || clear)) writeInstructions(store, { scope, local, text: text ?? '' })
  const personal = projects.existingPersonal()
  const scopes = [
    personal && personalScopeAlone(personal, 'owner'),
    workspace && store && personalScopeAlone(store, 'owner', workspace),
  ]
  const teams = teamsIfReadable(machine).map((team) => ({
    name: team.name,
    instructions:
      (team.name === scope ? shared : undefined) ?? cachedOf(machine, team).given?.instructions ?? '',
  }))
  const all = instructionsIn(
    scopes.flatMap((each) => each || []),
    teams,
  )
  const current = all.find((each) => each.scope === scope && each.local === local)
  return {
    scope,
    local,
    text: current?.text ?? '',
    warnings: lengthWarnings(all, workspace ? [workspace] : [], teams),
  }
}
