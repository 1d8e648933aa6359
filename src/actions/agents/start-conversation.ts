import { admit } from '../../access/admit'
import { personalScopeAlone } from '../../access/scopes'
import { localView } from '../../access/view'
import { catchUpForBrief } from '../../brief/catch-up'
import { composeBrief } from '../../brief/compose-brief'
import { hookContext } from '../../brief/hook-context'
import { openForBrief } from '../../brief/open-for-brief'
import { HOOK_CEILING } from '../../brief/sections'
import { teamBrief } from '../../brief/team-brief'
import { lessUnreadSecrets } from '../../brief/unread-secrets'
import { briefWithoutMemory } from '../../brief/without-memory'
import { describeWorkspace, latestRepoBelow } from '../../brief/workspace-brief'
import { lookAtWorktree } from '../../brief/worktree'
import { type HookedAgent, hookStanding } from '../../claims/recognise'
import { markSwitch } from '../../claims/switches'
import type { Machine } from '../../machine'
import { locateRepo } from '../../repo/find-repo'
import { liveClaims } from '../../store/memory/claims'
import { leftToJudge } from '../../store/memory/unjudged'

export type StartConversationParameters = {
  agent: HookedAgent
  directory: string
  /** The host's server may still know this conversation by an older id. */
  isSwitch: boolean
}

/** Judging an older store again can take longer than a host waits for a hook, and a tool call has no such limit. */
const UPGRADED =
  'knos was upgraded, and must check its memory before it shows any. Call its `brief` tool first: it says where work stopped.'

/** Returns the brief for a conversation that is starting: only instructions and what teams gave, if it has no memory here. */
export async function startConversation(
  machine: Machine,
  { agent, directory, isSwitch }: StartConversationParameters,
): Promise<string | undefined> {
  if (isSwitch && agent.conversation) markSwitch(machine, agent.conversation)
  const context = hookContext(machine, agent)
  admit(context, ['agent'], 'be briefed')
  let checkout: ReturnType<typeof openForBrief>
  try {
    const within = locateRepo(machine, directory)
    const repo = within ?? latestRepoBelow({ ...context, cwd: directory })
    const team = await teamBrief(machine, repo)
    if (!repo && team.teams.length === 0) return undefined
    checkout = repo && openForBrief(context, repo)
    if (!repo || !checkout) {
      // A project that has lost only its memory still has private rules.
      if (repo && context.projects.has(repo)) return undefined
      const store = context.projects.existingPersonal()
      const personal = store && personalScopeAlone(store, 'agent')
      return (
        briefWithoutMemory({ hasRepo: repo !== undefined, joined: [], team, personal, ceiling: HOOK_CEILING })
          .text || undefined
      )
    }
    if ([checkout.store, context.projects.existingPersonal()].some((store) => store && leftToJudge(store)))
      return UPGRADED
    const [found, { knowsMoves, isBehind }] = await Promise.all([
      lookAtWorktree(repo),
      catchUpForBrief(context, checkout, 'start'),
    ])
    const worktree = {
      ...found,
      uncommitted: knowsMoves ? await lessUnreadSecrets(checkout, found.uncommitted) : [],
    }
    const standing = hookStanding(machine, agent, liveClaims(checkout.store, machine.now()))
    return composeBrief(checkout, localView(context, checkout), {
      standing,
      isBehind,
      worktree,
      team,
      workspace: describeWorkspace(context, checkout, within?.root ?? directory),
      ceiling: HOOK_CEILING,
    }).text
  } finally {
    checkout?.close()
    context.close()
  }
}
