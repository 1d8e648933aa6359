import { withChain } from '../chain/chain'
import { readHistory } from '../chain/teams/read-history'
import type { Machine } from '../machine'
import type { HubFact } from '../remote/hub/routes'
import { isStatedBy } from '../remote/hub/signatures'
import type { Answer } from '../reply'
import { MOST_PATHS } from '../search/answer'
import { fold } from '../sharing/people'
import { refreshRoster } from '../sharing/teams/refresh-roster'
import { idInTeam } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { storedTeam, updateTeam } from '../sharing/teams/team-records'
import type { SharedFact, SignedFact } from '../store/memory/slice-item'
import { printableLine } from '../text/printable'
import { sha256 } from '../text/sha256'
import { isoDay, isoTime, MINUTE } from '../text/time'

type Hex = `0x${string}`

/** Returns the name of a member, or of one who has left; undefined for an address that was never in the team. */
export type NameOf = (address: Hex) => string | undefined

/** Signatures that this process has checked. A brief's facts come again at every change. */
const checked = new Set<string>()
const MOST_CHECKED = 10_000
/** When the chain was last asked about an address that it did not know. */
const lookedUp = new Map<string, number>()

/** Returns how to name some addresses. The chain is asked only if one of them is new here. */
export async function namesIn(machine: Machine, team: Team, addresses: readonly Hex[]): Promise<NameOf> {
  const known = (): Team => storedTeam(machine, team) ?? team
  const namerOf =
    ({ members, unnamed = [] }: Team): NameOf =>
    (address) =>
      members.find((member) => member.address === address)?.name ?? unnamed.find((each) => each === address)
  const nameOf = namerOf(known())
  const isDue = (address: Hex): boolean =>
    !nameOf(address) &&
    !(Math.abs(machine.now() - (lookedUp.get(team.address + address) ?? -Infinity)) < MINUTE)
  const strangers = addresses.filter(isDue)
  if (strangers.length === 0) return nameOf

  const spells = await withChain(machine, team.network, async (chain) => {
    await refreshRoster(chain, team)
    return readHistory(chain, team)
  })
  // A hub that never was a writer has nothing of its own to say.
  const writers = spells.filter(({ role }) => role !== 'hub').map(({ address }) => address)
  updateTeam(machine, team, ({ members }) => {
    const all = [...members]
    for (const { address, name } of spells.toReversed())
      if (name && !all.some((each) => each.address === address || fold(each.name) === fold(name)))
        all.push({ address, name })
    return {
      members: all,
      unnamed: [...new Set(writers)].filter((address) => !all.some((each) => each.address === address)),
    }
  })
  for (const address of strangers) lookedUp.set(team.address + address, machine.now())
  return namerOf(known())
}

/** Returns whether an owner signed a fact for this team. */
export async function isSignedFact(
  team: Team,
  owner: Hex,
  { fact, signature }: SignedFact,
): Promise<boolean> {
  const key = sha256(JSON.stringify([team.address, owner, fact, signature]))
  if (checked.has(key)) return true
  if (!(await isStatedBy(owner, { kind: 'Fact', team: team.address, value: fact }, signature))) return false
  if (checked.size >= MOST_CHECKED) checked.clear()
  checked.add(key)
  return true
}

/** Returns a teammate's fact as an answer, from nothing but what they signed. */
export function factAnswer(
  owner: Hex,
  { id: own, text, kind, paths, author, at, approved }: SharedFact,
  from: { name: string; repo?: string | undefined },
): Answer {
  const id = idInTeam(owner, own)
  const writer = author === 'owner' ? from.name : `${from.name}'s ${printableLine(author, 60)}`
  return {
    id,
    text,
    paths: paths.slice(0, MOST_PATHS),
    source: {
      kind: 'fact',
      ref: id,
      label: `${kind} by ${writer} ${isoDay(at)}`,
      at: isoTime(at),
      author: writer,
      owner,
      ...(from.repo !== undefined && { repo: from.repo }),
    },
    ...(!approved && { unreviewed: true }),
  }
}

/** Returns those of a hub's facts that a member signed, each with their name. */
export async function genuineFacts(
  machine: Machine,
  team: Team,
  facts: readonly HubFact[],
): Promise<(HubFact & { name: string })[]> {
  const nameOf = await namesIn(
    machine,
    team,
    facts.map(({ owner }) => owner),
  )
  const genuine: (HubFact & { name: string })[] = []
  for (const fact of facts) {
    const name = nameOf(fact.owner)
    if (name && (await isSignedFact(team, fact.owner, fact.signed))) genuine.push({ ...fact, name })
  }
  return genuine
}
