import type { Machine } from '../machine'
import type { HubFact } from '../remote/hub/routes'
import { isStatedBy } from '../remote/hub/signatures'
import type { Answer } from '../reply'
import { MOST_PATHS } from '../search/answer'
import { idInTeam } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import type { SharedFact, SignedFact } from '../store/memory/slice-item'
import { printableLine } from '../text/printable'
import { sha256 } from '../text/sha256'
import { isoDay, isoTime } from '../text/time'
import { writersIn } from './member-names'

type Hex = `0x${string}`

/** Signatures that this process has checked. A brief's facts come again at every change. */
const checked = new Set<string>()
const MOST_CHECKED = 10_000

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
  const nameOf = await writersIn(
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
