import type { Evidence } from '../reply'
import { isVetoed } from '../store/memory/facts'
import type { Passage } from '../store/memory/passage'
import { archiveEntriesOf, detailsOf, isDistilled } from '../store/memory/read-facts'
import { passagesBySeq } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { isoTime } from '../text/time'
import type { FactKind } from './kinds'
import { marksOf } from './marks'

export type FactStatus = 'current' | 'superseded' | 'retracted'

/** One time that a fact was taken out of answers. */
export type Retirement = {
  at: string
  by: string
  supersededBy?: string
  reason?: string
  restoredAt?: string
}

/** A fact with all that is known of it. */
export type Fact = {
  id: string
  text: string
  kind: FactKind
  about?: string
  key?: string
  paths: string[]
  evidence: Evidence[]
  author: string
  /** When it was first written. */
  at: string
  status: FactStatus
  supersededBy?: string
  /** Who is still given it though it is superseded, since they cannot see its replacement. */
  stillServedTo?: string[]
  /** Oldest first. */
  retirements: Retirement[]
  /** Whether the owner wrote or approved it, which lets teammates with its paths see it unless it is `private`. */
  approved: boolean
  /** Set if no agent or teammate gets it, for a private path or a credential. */
  private?: true
  /** Set if the owner keeps it out of every share, even one of all facts. */
  withheld?: true
  /** Set if a model drew it from a session's turn. */
  distilled?: true
  personal: boolean
  /** The workspace that it holds for, if it is not one repo's. */
  workspace?: string
  /** Whether no search has returned it yet. */
  unread: boolean
  stale?: true
  staleReason?: string
  conflictsWith: string[]
  /** Of a team's fact: the member who shared it, its repo, and the later facts that correct it. */
  owner?: string
  repo?: string
  disputedBy?: string[]
}

/** Returns the record of a fact's passage. */
export function toFact(scope: Scope, passage: Passage): Fact {
  const { id, text, subkind, name, key, paths, author, at } = passage
  const details = detailsOf(scope, passage)
  const retirements = archiveEntriesOf(scope, passage).map(
    ({ at, author, successor, reason, restoredAt }): Retirement => {
      const [heir] = successor === null ? [] : passagesBySeq(scope, [successor], { archived: true })
      return {
        at: isoTime(at),
        by: author,
        ...(heir && { supersededBy: heir.id }),
        ...(reason && { reason }),
        ...(restoredAt !== null && { restoredAt: isoTime(restoredAt) }),
      }
    },
  )
  const retired = retirements.findLast(({ restoredAt }) => !restoredAt)
  const { evidence = [], conflictsWith = [], ...staleness } = marksOf(scope, passage, { details })
  return {
    id,
    text,
    kind: subkind as FactKind,
    ...(name && { about: name }),
    ...(key && { key }),
    paths,
    evidence,
    author: author ?? '',
    at: isoTime(at),
    status: retired ? (retired.supersededBy ? 'superseded' : 'retracted') : 'current',
    ...(retired?.supersededBy && { supersededBy: retired.supersededBy }),
    retirements,
    approved: details.approved,
    ...(isVetoed(scope, passage.seq) && { withheld: true }),
    ...(isDistilled(scope, passage) && { distilled: true }),
    personal: scope.personal && !scope.workspace,
    ...(scope.workspace && { workspace: scope.workspace }),
    unread: !details.returned,
    ...(!retired && staleness),
    conflictsWith: retired ? [] : conflictsWith,
  }
}

/** Returns the heading that a fact is listed under: its subject, else its folder, else "general". */
function topicOf({ about, paths, personal }: Fact): string {
  if (about) return about
  const [first = [], ...others] = paths.map((path) => path.split('/'))
  const differs = first.findIndex((part, at) => others.some((path) => path[at] !== part))
  return first.slice(0, differs < 0 ? undefined : differs).join('/') || (personal ? 'personal' : 'general')
}

export type Topic<Each extends Fact = Fact> = { topic: string; facts: Each[] }

/** Returns the facts by topic, in the topics' order. */
export function byTopic<Each extends Fact>(facts: readonly Each[]): Topic<Each>[] {
  const topics = new Map<string, Topic<Each>>()
  for (const fact of facts) {
    const topic = topicOf(fact)
    const group = topics.get(topic.toLowerCase()) ?? { topic, facts: [] }
    group.facts.push(fact)
    topics.set(topic.toLowerCase(), group)
  }
  return [...topics.keys()].sort().flatMap((name) => topics.get(name) ?? [])
}

/** Returns the facts in that order, each with its topic. */
export function inOutline<Each extends Fact>(all: readonly Each[]): (Each & { topic: string })[] {
  return byTopic(all).flatMap(({ topic, facts }) => facts.map((fact) => ({ ...fact, topic })))
}
