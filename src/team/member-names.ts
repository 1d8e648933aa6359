import type { Chain } from '../chain/chain'
import { withChain } from '../chain/chain'
import { readHistory } from '../chain/teams/read-history'
import type { Machine } from '../machine'
import { fold } from '../sharing/known-people'
import { refreshRoster } from '../sharing/teams/refresh-roster'
import type { Team } from '../sharing/teams/team-records'
import { storedTeam, updateTeam } from '../sharing/teams/team-records'
import { MINUTE } from '../text/time'

type Hex = `0x${string}`

/** Returns the name of somebody who is or was in a team, or their address if that cannot be read. */
export type NameOf = (address: Hex) => string | undefined

/** When the chain was last asked about an address that it did not know. */
const lookedUp = new WeakMap<Machine, Map<string, number>>()

/** Returns how to name some members. The chain is asked only if one of them is new here. */
export async function namesIn(machine: Machine, team: Team, addresses: readonly Hex[]): Promise<NameOf> {
  return namerOf(machine, team, addresses, nameIn)
}

/** The same, but only for those who have ever been writers. A hub or a reader has nothing of its own to say. */
export async function writersIn(
  machine: Machine,
  team: Team,
  addresses: readonly Hex[],
  signal?: AbortSignal,
): Promise<NameOf> {
  const name = (known: Team, address: Hex): string | undefined =>
    known.writers?.includes(address) ? (nameIn(known, address) ?? address) : undefined
  return namerOf(machine, team, addresses, name, signal)
}

function nameIn({ members }: Team, address: Hex): string | undefined {
  return members.find((member) => member.address === address)?.name
}

async function namerOf(
  machine: Machine,
  team: Team,
  addresses: readonly Hex[],
  name: (known: Team, address: Hex) => string | undefined,
  signal?: AbortSignal,
): Promise<NameOf> {
  let known = storedTeam(machine, team) ?? team
  const asked = lookedUp.get(machine) ?? new Map<string, number>()
  const wasJustAsked = (address: Hex): boolean =>
    Math.abs(machine.now() - (asked.get(team.address + address) ?? -Infinity)) < MINUTE
  const isStranger = (address: Hex): boolean => !name(known, address)
  if (addresses.some((address) => isStranger(address) && !wasJustAsked(address))) {
    await learnNames(machine, team, signal)
    known = storedTeam(machine, team) ?? team
    for (const address of addresses.filter(isStranger)) asked.set(team.address + address, machine.now())
    lookedUp.set(machine, asked)
  }
  return (address) => name(known, address)
}

async function learnNames(machine: Machine, team: Team, signal: AbortSignal | undefined): Promise<void> {
  const read = async (chain: Chain): ReturnType<typeof readHistory> =>
    (await Promise.all([readHistory(chain, team), refreshRoster(chain, team)]))[0]
  const spells = await withChain(machine, team.network, read, signal)
  updateTeam(machine, team, ({ members, writers = [] }) => {
    const all = [...members]
    for (const { address, name } of spells.toReversed())
      if (name && !all.some((each) => each.address === address || fold(each.name) === fold(name)))
        all.push({ address, name })
    const wrote = spells
      .filter(({ role }) => role === 'writer' || role === 'admin')
      .map(({ address }) => address)
    return { members: all, writers: [...new Set([...writers, ...wrote])] }
  })
}
