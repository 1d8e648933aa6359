import { admit } from '../../access/admit'
import { createContext } from '../../access/context'
import { localView } from '../../access/view'
import { composeBrief } from '../../brief/compose-brief'
import { type HookedAgent, hookStanding } from '../../claims/recognise'
import { markSwitch } from '../../claims/switches'
import type { Machine } from '../../machine'
import { openForHook } from '../../project/open-for-hook'
import { locateRepo } from '../../repo/find-repo'
import { liveClaims } from '../../store/memory/claims'

export type StartConversationParameters = {
  agent: HookedAgent
  directory: string
  /** The host's server may still know this conversation by an older id. */
  isSwitch: boolean
}

/** Well under the least that a host takes from a hook, which is about 2,500 tokens. */
const BUDGET = 1000

/** Returns the brief for a conversation that is starting, or undefined if its repo has no memory. */
export function startConversation(
  machine: Machine,
  { agent, directory, isSwitch }: StartConversationParameters,
): string | undefined {
  if (isSwitch && agent.conversation) markSwitch(machine, agent.conversation)
  const repo = locateRepo(machine, directory)
  if (!repo) return undefined
  const context = createContext({
    machine,
    caller: { kind: 'agent', agent: { id: 'hook', name: agent.host.id } },
  })
  admit(context, ['agent'], 'be briefed')
  try {
    return openForHook(machine, repo, (checkout) => {
      const claims = liveClaims(checkout.store, machine.now())
      const standing = hookStanding(machine, agent, claims)
      return composeBrief(checkout, localView(context, checkout), { standing, budget: BUDGET }).text
    })
  } finally {
    context.close()
  }
}
