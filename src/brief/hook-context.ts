import type { Context } from '../access/context'
import { createContext } from '../access/context'
import type { HookedAgent } from '../claims/recognise'
import type { Machine } from '../machine'

/** Returns the context in which a host's hook acts, as an agent. The caller closes it. */
export function hookContext(machine: Machine, { host }: HookedAgent): Context {
  return createContext({ machine, caller: { kind: 'agent', agent: { id: 'hook', name: host.id } } })
}
