import type { Host } from '../hosts/host'
import { hostOfClient } from '../hosts/hosts'
import type { Machine } from '../machine'
import type { Claim, Holder } from '../store/memory/claims'
import { lineage, type ProcessTable } from './processes'
import type { Standing } from './standing'
import { wasSwitchedTo } from './switches'

/** An agent as its hook sees it. Claims are taken by its MCP server, which is another process. */
export type HookedAgent = {
  host: Host
  /** The host's id for the conversation, or ''. */
  conversation: string
  /** The process that started the hook. */
  parentPid: number
  processes: ProcessTable
}

export type Likeness = 'same conversation' | 'same process' | 'unsure' | 'other'

/** Returns whether a holder is the agent that ran this hook, and how that is known. */
export function recognise(machine: Machine, agent: HookedAgent, holder: Holder): Likeness {
  const { host, conversation, processes } = agent
  if (conversation && holder.conversation === conversation) return 'same conversation'
  if (holder.parentPid === undefined) return 'other'
  const holderHost = hostOfClient(holder.name)
  if (holderHost && holderHost.id !== host.id) return 'other'
  // An editor starts servers and hooks from different helpers, and one server serves all of its chats.
  if (holderHost && !host.hooks?.sharesParent) return 'unsure'
  if (conversation && holder.conversation && !wasSwitchedTo(machine, conversation)) return 'other'

  const [server] = lineage(processes, holder.parentPid)
  const ancestors = lineage(processes, agent.parentPid)
  if (server === ancestors[0]) return 'same process'
  const isHidden = processes(agent.parentPid) === undefined
  return holderHost && (isHidden || ancestors.includes(server ?? 0)) ? 'unsure' : 'other'
}

/** Returns where a hook's agent stands. A claim that might be its own is left out, and so never binds it. */
export function hookStanding(machine: Machine, agent: HookedAgent, claims: readonly Claim[]): Standing {
  const standing: Standing = { own: [], binding: [], overridden: [] }
  for (const claim of claims) {
    const likeness = recognise(machine, agent, claim.holder)
    if (likeness === 'unsure') continue
    const overrode = (): boolean =>
      claim.overriders.some((other) => recognise(machine, agent, other) !== 'other')
    standing[likeness !== 'other' ? 'own' : overrode() ? 'overridden' : 'binding'].push(claim)
  }
  return standing
}
