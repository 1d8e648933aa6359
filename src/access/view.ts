import type { Workspace } from '../project/projects'
import type { Answer, Reply } from '../reply'
import type { FolderGrant, Scope } from '../store/memory/scope'
import type { Context } from './context'
import { agentScope, ownerScope, personalScope, teammateScope } from './scopes'

/** What one reader may look at, for the length of one reply. */
export type Reading = {
  workspace: Workspace
  /** The repo's memory. */
  scope: Scope
  /** That, and personal facts for a local reader who has any. */
  scopes: Scope[]
}

/** Who a read is for and where it goes, as every reading action takes it. */
export type ReadRoute = {
  /** An address: answer with only what it was granted. */
  onBehalfOf?: string | undefined
  /** A joined teammate: ask their knos instead. */
  from?: string | undefined
  /** A reason to be answered although another agent holds the work. */
  override?: string | undefined
}

export type Read<Result extends Reply = Reply> = ReadRoute & {
  tool: 'search' | 'read' | 'about' | 'route'
  /** The question, ref, thing or goal. */
  subject: string
  /** The tool's other MCP arguments, for a read that is passed on to a teammate. */
  extra?: Record<string, string | number | undefined>
  /** Builds the reply from the scopes alone. It may run more than once. */
  answer: (reading: Reading) => Result
  /** The paths that a reply speaks of, beyond those of its answers. */
  pathsOf?: (reply: Result) => string[]
}

/** Returns what the caller may look at; with `grants`, what a teammate may. */
export function readingFor(context: Context, workspace: Workspace, grants?: readonly FolderGrant[]): Reading {
  const { caller, stores } = context
  if (grants) {
    const scope = teammateScope(workspace, grants)
    return { workspace, scope, scopes: [scope] }
  }
  if (caller.kind === 'teammate') return readingFor(context, workspace, [])
  const reader = caller.kind
  const scope = reader === 'owner' ? ownerScope(workspace) : agentScope(workspace)
  const personal = stores.existingPersonal()
  return {
    workspace,
    scope,
    scopes: personal ? [scope, personalScope(workspace, personal, reader)] : [scope],
  }
}

/** Returns the answers of a reply with those that they carry. */
export function everyAnswer(answers: readonly Answer[]): Answer[] {
  return answers.flatMap((answer) => [
    answer,
    ...(answer.linked ? [answer.linked] : []),
    ...(answer.before ?? []),
    ...(answer.after ?? []),
  ])
}
