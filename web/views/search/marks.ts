import type { Answer } from '../../../src/reply'
import { leadIn } from '../../../src/text/citation'
import { type Child, h } from '../../dom'
import { badge } from '../../parts/layout'
import { whereabouts } from '../../whereabouts'

/** Returns the teammate whose answer it is. A team's fact has them as its author; anything else, in its label. */
export function teammateOf({ source: { owner, label, author } }: Answer): string | undefined {
  return owner && (/ \(from ([^/()]+)(?:\/.*)?\)$/.exec(label)?.[1] ?? author?.split("'s ")[0] ?? owner)
}

/** Returns the repo of the workspace that an answer is in. A teammate's names a repo of theirs. */
export function repoOf({ source: { owner, repo } }: Answer): string | undefined {
  return owner ? undefined : repo
}

/** Returns the turns and commits that a search gave as bearing on an answer, each with the words that introduce it. */
export function bearingOn({ before = [], after = [] }: Answer): { lead: string; other: Answer }[] {
  return [
    ...after.map((other) => ({ lead: isRevert(other) ? 'Reverted by' : leadIn(other), other })),
    ...before.map((other) => ({ lead: other.bearing ? leadIn(other) : 'Before it', other })),
  ]
}

/** Returns badges for whose an answer is, and for each reason not to take it as it stands. `among` came with it. */
export function marks(answer: Answer, among: readonly Answer[] = []): Child {
  const {
    id,
    source,
    stale,
    conflictsWith = [],
    disputedBy = [],
    unreviewed,
    heldBy,
    bearing,
    after,
  } = answer
  const { repo, branch, squashedInto, label } = source
  const teammate = teammateOf(answer)
  const corrected = among.filter((other) => other.disputedBy?.includes(id)).map((other) => other.id)
  const all = [
    teammate && badge(`from ${teammate}`, 'accent'),
    repo && (!teammate || repo !== whereabouts().repo) && badge(`in ${repo}`),
    squashedInto
      ? badge(`squashed into ${squashedInto.slice(0, 8)}`)
      : label.includes(', not this branch)') && badge(`on ${branch ?? 'another branch'}`, 'warn'),
    corrected.length > 0 && badge('correction', 'good'),
    disputedBy.length > 0 && badge('disputed', 'danger'),
    conflictsWith.some((other) => ![...disputedBy, ...corrected].includes(other)) &&
      badge('conflict', 'danger'),
    after?.some(isRevert) && badge('reverted', 'warn'),
    bearing === 'earlier' && among.includes(answer) && badge(leadIn(answer).toLowerCase(), 'warn'),
    stale && badge('stale', 'warn'),
    unreviewed && badge('unreviewed'),
    heldBy && badge(`held by ${heldBy}`, 'warn'),
  ]
  return all.some(Boolean) && h('span', { class: 'chips marks' }, all)
}

function isRevert({ source, bearing }: Answer): boolean {
  return source.kind === 'commit' && bearing === 'change'
}
