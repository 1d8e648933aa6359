import { marksOf } from '../facts/marks'
import type { HubFact, ReplyOf, RequestOf } from '../remote/hub/routes'
import { idInTeam, isSameRepo } from '../sharing/teams/team-ids'
import type { Passage } from '../store/memory/passage'
import { detailsOf, factSeqs } from '../store/memory/read-facts'
import { passagesBySeq } from '../store/memory/read-passages'
import { recentFacts } from '../store/memory/recent-facts'
import type { Scope } from '../store/memory/scope'
import { auditRead } from './audit'
import type { Check } from './check'
import { check } from './check'
import type { Located } from './disputes'
import { isLater, locate, rivalsOf } from './disputes'
import type { Hub } from './hub'
import type { Member, Readable } from './readable'
import { readable, slicesOf } from './readable'
import type { Slice } from './slices'

/** The kinds that a brief quotes, and how many of each for each repo. */
const BRIEF_KINDS = ['constraint', 'pitfall', 'decision']
const FOR_A_BRIEF = 6
const REPOS_BRIEFED = 20
/** A brief has no room for a longer fact, so it is left for a search to find. */
const LONGEST_FOR_A_BRIEF = 4000
const PAGE = { facts: 500, characters: 2_000_000 }

/** Every waiting member is told at each change, and most slices have not changed. */
const newest = new WeakMap<Scope, Passage[]>()

/** Returns the facts for a member's briefs. Those from their own machine are in its memory already. */
export function briefFacts(slices: readonly Readable[], isOwn: (slice: Slice) => boolean): HubFact[] {
  const marksOfRepo = ({ slice }: Readable): string[] => slice.record.manifest.repo.marks
  const firsts = slices.filter(
    (each) => slices.find((other) => isSameRepo(marksOfRepo(each), marksOfRepo(other))) === each,
  )
  const chosen = firsts.slice(0, REPOS_BRIEFED).flatMap((first) => {
    const facts = slices
      .filter((each) => !isOwn(each.slice) && isSameRepo(marksOfRepo(each), marksOfRepo(first)))
      .flatMap((from) => {
        const passages =
          newest.get(from.scope) ?? BRIEF_KINDS.flatMap((kind) => recentFacts(from.scope, kind, FOR_A_BRIEF))
        newest.set(from.scope, passages)
        // A sender's clock cannot keep its facts on top.
        return passages.map((passage) => ({
          from,
          passage,
          at: Math.min(passage.at, from.slice.record.syncedAt),
        }))
      })
      .filter(({ passage }) => passage.text.length + passage.paths.join().length <= LONGEST_FOR_A_BRIEF)
      .sort((a, b) => b.at - a.at)
    return BRIEF_KINDS.flatMap((kind) =>
      facts.filter(({ passage }) => passage.subkind === kind).slice(0, FOR_A_BRIEF),
    )
  })
  const located = chosen
    .map(({ from, passage }) => locate(from, passage))
    .filter(({ signed }) => JSON.stringify(signed).length <= 2 * LONGEST_FOR_A_BRIEF)
  return describe(slices, located, isOwn).map((fact) => ({ ...fact, evidence: [] }))
}

/** Returns a page of all the facts that a member may read. */
export async function listTeamFacts(
  hub: Hub,
  member: Member,
  { repo, skip }: RequestOf<'facts'>,
): Promise<ReplyOf<'facts'>> {
  const slices = slicesOf(hub, repo)
  const checked = await check(hub, member.address, { slices })
  const open = readable(hub, member, checked, slices).sort((a, b) => a.slice.name.localeCompare(b.slice.name))
  const all = open.flatMap((from) => factSeqs(from.scope).map((seq) => ({ from, seq })))
  const page: Located[] = []
  let characters = 0
  for (const { from, seq } of all.slice(skip, skip + PAGE.facts)) {
    if (characters > PAGE.characters) break
    for (const passage of passagesBySeq(from.scope, [seq])) page.push(locate(from, passage))
    characters += JSON.stringify(page.at(-1)?.signed).length
  }
  const facts = describe(open, page)
  auditFacts(hub, member, checked, 'facts', facts)
  return { facts, next: skip + page.length < all.length ? skip + page.length : null }
}

export function auditFacts(
  hub: Hub,
  { address }: Member,
  { block }: Check,
  tool: string,
  facts: readonly HubFact[],
): void {
  const owners = Object.fromEntries(facts.map((fact) => [idInTeam(fact.owner, fact.signed.fact.id), fact]))
  auditRead(hub, { reader: address, tool, question: '', outcome: 'allowed', blockNumber: block, owners })
}

function describe(
  slices: readonly Readable[],
  facts: readonly Located[],
  isOwn?: (slice: Slice) => boolean,
): HubFact[] {
  const rivals = rivalsOf(slices, facts)
  return facts.map((fact) => {
    const { from, passage, signed } = fact
    const { owner, manifest } = from.slice.record
    const details = detailsOf(from.scope, passage)
    const { evidence = [], staleReason } = marksOf(from.scope, passage, { details })
    const disputes = (rivals.get(fact) ?? [])
      .filter((other) => isOwn?.(other.from.slice) && isLater(fact, other))
      .slice(0, 100)
      .map((other) => other.signed.fact.id)
    return {
      owner,
      place: manifest.place,
      marks: manifest.repo.marks,
      repo: manifest.repo.name,
      signed,
      disputedBy: (rivals.get(fact) ?? [])
        .filter((other) => isLater(other, fact))
        .slice(0, 100)
        .map((other) => other.passage.id),
      ...(disputes.length > 0 && { disputes }),
      evidence: details.evidence.filter(({ ref }) => evidence.some((shown) => shown.ref === ref)),
      staleReason,
    }
  })
}
