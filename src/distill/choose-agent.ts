import { KnosError } from '../errors'
import type { Host } from '../hosts/host'
import { HOSTS, hostNamed } from '../hosts/hosts'
import type { ModelAccess } from '../hosts/model/model'
import type { Machine } from '../machine'
import { findProgram } from '../programs'
import type { Passage } from '../store/memory/passage'
import { printableLine } from '../text/printable'

/** A host that can be asked on this machine. `path` is its program's. */
export type Agent = Pick<Host, 'id' | 'name'> & { access: ModelAccess; path: string }

/** Returns the agent that was named, or else the installed one that wrote most of the turns, whose maker has seen them. */
export function chooseAgent(machine: Machine, named: string | undefined, turns: readonly Passage[]): Agent {
  const able = HOSTS.filter((host) => host.model)
  const wanted = named === undefined ? able : able.filter((host) => host === hostNamed(named))
  if (wanted.length === 0)
    throw new KnosError('bad_agent', `knos cannot run "${printableLine(named ?? '', 60)}".`, {
      hint: `Use --agent ${able.map(({ id }) => id).join(' or ')}. Either reads the sessions of every host.`,
    })

  const written = ({ id }: Agent): number => turns.filter(({ host }) => host === id).length
  const [agent] = wanted
    .flatMap(({ id, name, model }): Agent[] => {
      const path = model && findProgram(machine, model.program)
      return path ? [{ id, name, access: model, path }] : []
    })
    .sort((a, b) => written(b) - written(a))
  if (agent) return agent
  const programs = wanted.map(({ model }) => `\`${model?.program}\``).join(' or ')
  throw new KnosError('no_agent', `There is no ${programs} on the PATH.`, {
    hint: `Install ${wanted.map(({ name }) => name).join(' or ')} and log in: knos has no model of its own.`,
  })
}
