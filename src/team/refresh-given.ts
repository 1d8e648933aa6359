import { PERSON } from '../access/caller'
import { findWallet } from '../chain/wallet/wallet'
import { CLAIM_LIFE } from '../claims/work'
import type { Machine } from '../machine'
import type { HubCallOptions } from '../remote/hub/call-hub'
import { callHub } from '../remote/hub/call-hub'
import { findHub } from '../remote/hub/find-hub'
import type { TeamClaim } from '../remote/hub/routes'
import { documentHash } from '../remote/hub/signatures'
import { findDocument, keepDocument } from '../sharing/teams/documents'
import type { CachedClaim, Given } from '../sharing/teams/team-cache'
import { keepClaims, keepGiven } from '../sharing/teams/team-cache'
import { machineIdOf } from '../sharing/teams/team-ids'
import type { DocumentKind, Team } from '../sharing/teams/team-records'
import { printable, printableData, printableLine } from '../text/printable'
import { writersIn } from './member-names'
import { factAnswer, genuineFacts } from './team-facts'

export type RefreshOptions = Pick<HubCallOptions, 'pin' | 'signal'> & {
  /** Wait for a change from this version. */
  after?: string | undefined
}

/**
 * Gets the claims, instructions and brief lines from a team's hub, and keeps them for hooks. It also gives the hub
 * any document that it lacks. Returns undefined if it waited, and nothing changed.
 */
export async function refreshGiven(
  machine: Machine,
  team: Team,
  { after, ...options }: RefreshOptions = {},
  isAgain: boolean = false,
): Promise<Given | undefined> {
  const request = { only: team.only, machine: machineIdOf(machine), version: after }
  const called = await callHub(machine, team, 'state', request, {
    ...options,
    isWaiting: after !== undefined,
  })
  const { state } = called.reply
  if (!state) return undefined

  // The hub's word for a document counts for nothing: the chain has its hash.
  const kinds = ['instructions', 'rules'] as const
  const hashOf = (kind: DocumentKind): `0x${string}` | null =>
    state.documents[kind] ? documentHash(state.documents[kind]) : null
  const isAsPinned = (kind: DocumentKind): boolean =>
    hashOf(kind) === called.pin[kind] || (kind === 'rules' && state.role === 'reader')
  const found =
    kinds.every(isAsPinned) && state.role === called.pin.role && state.lacks.length === 0
      ? undefined
      : await findHub(machine, team, [], options.signal)
  const pin = found?.pin ?? called.pin
  for (const kind of kinds) {
    const [hash, document] = [pin[kind], state.documents[kind]]
    if (hash && document && hashOf(kind) === hash && !findDocument(machine, team, hash))
      keepDocument(machine, team, kind, hash, document)
  }
  const offered =
    state.role === 'reader'
      ? []
      : state.lacks.flatMap((kind) => {
          const document = findDocument(machine, team, pin[kind])
          return document ? [{ kind, document, block: found?.block ?? 0 }] : []
        })
  for (const each of offered) await callHub(machine, team, 'document', each, { ...options, pin })
  // With its rules, the hub has more to give.
  if (offered.length > 0 && !isAgain) return refreshGiven(machine, team, { ...options, pin }, true)

  // Now, so that no question has to wait for a name.
  await writersIn(
    machine,
    team,
    state.slices.map(({ owner }) => owner),
    options.signal,
  )
  const facts = await genuineFacts(machine, team, state.facts)
  const given: Given = printableData({
    version: state.version,
    checkedAt: machine.now(),
    slices: state.slices.map((slice) => ({
      ...slice,
      repo: { ...slice.repo, name: printableLine(slice.repo.name, 255) },
    })),
    instructions: findDocument(machine, team, pin.instructions)?.text ?? '',
    facts: facts.map(({ owner, signed, name, marks, repo, disputedBy, disputes, staleReason }) => ({
      marks,
      ...(disputes && { disputes }),
      kind: signed.fact.kind,
      answer: {
        ...factAnswer(owner, signed.fact, { name, repo }),
        ...(disputedBy.length > 0 && { disputedBy }),
        ...(staleReason && { stale: true as const }),
      },
    })),
  })
  keepGiven(machine, team, given)
  await keepTeamClaims(machine, team, state.claims)
  return given
}

/** Keeps the hub's claims for the edit hook, each under its member's name. */
export async function keepTeamClaims(
  machine: Machine,
  team: Team,
  claims: readonly TeamClaim[],
): Promise<void> {
  keepClaims(machine, team, await namedClaims(machine, team, claims))
}

export async function namedClaims(
  machine: Machine,
  team: Team,
  claims: readonly TeamClaim[],
): Promise<CachedClaim[]> {
  const nameOf = await writersIn(
    machine,
    team,
    claims.flatMap((claim) => [claim, ...claim.overriddenBy]).map(({ owner }) => owner),
  )
  const agentOf = ({ owner, by }: Pick<TeamClaim, 'owner' | 'by'>): string =>
    by === PERSON.name ? (nameOf(owner) ?? owner) : `${nameOf(owner) ?? owner}'s ${printableLine(by, 60)}`
  const own = { address: findWallet(machine)?.address, machine: machineIdOf(machine) }
  return claims.map((claim) => ({
    key: JSON.stringify({ owner: claim.owner, place: claim.place, id: claim.id }),
    isOwn: claim.owner === own.address && claim.place.startsWith(own.machine),
    marks: claim.marks,
    topic: claim.topic && printableLine(claim.topic, 200),
    paths: claim.paths.map(printable),
    by: agentOf(claim),
    // A hub cannot hold a path for longer than a claim lives.
    until: Math.min(claim.until, Math.round(machine.now()) + CLAIM_LIFE),
    overriddenBy: claim.overriddenBy.map(agentOf),
  }))
}
