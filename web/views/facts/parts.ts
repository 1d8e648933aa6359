import type { Fact } from '../../../src/facts/record'
import type { Answer, Evidence } from '../../../src/reply'
import { type Child, h } from '../../dom'
import { icon } from '../../parts/icon'
import { badge } from '../../parts/layout'
import { time } from '../../parts/time'
import { linkTo } from '../../route'
import { citation, fullText, type Match } from '../search/passage'

/** Returns a fact's kind, author, marks and date, on one line. */
export function byline(fact: Fact & { team?: string }): HTMLElement {
  const { kind, author, at, status, stale, conflictsWith, disputedBy = [], personal, team } = fact
  return h(
    'span',
    { class: 'citation kind-fact' },
    icon('fact'),
    h('b', {}, kind),
    h('span', { class: 'by' }, author),
    team && badge(team, 'good'),
    personal && badge('personal'),
    fact.private && badge('private', 'warn'),
    stale && badge('stale', 'warn'),
    disputedBy.length > 0
      ? badge('disputed', 'danger')
      : conflictsWith.length > 0 && badge('conflict', 'danger'),
    status !== 'current' && badge(status === 'retracted' ? 'archived' : status),
    time(at),
  )
}

export function factHead(fact: Fact): HTMLElement {
  return h('header', { class: 'detail-head' }, byline(fact), h('p', { class: 'statement' }, fact.text))
}

export const unmarked: Match = (text) => [{ text, isMatch: false }]

/** Returns a passage in full under its source, with `words` marked wherever it has just those. */
export function quote(answer: Answer, words?: string): HTMLElement {
  const match: Match = (text) =>
    words
      ? text
          .split(words)
          .flatMap((part, at) => [...(at > 0 ? [{ text: words, isMatch: true }] : []), ...unmarked(part)])
      : unmarked(text)
  return h('div', { class: 'card padded cited' }, citation(answer), fullText(answer, match))
}

/** Returns a link to what a fact cites. */
export function evidenceLink({ kind, ref }: Evidence): Child {
  const label = h('span', {}, kind === 'commit' ? ref.slice(0, 8) : ref)
  const className = `evidence kind-${kind}`
  if (kind === 'url') {
    // An agent wrote the URL, and any other scheme could start a program.
    const link = /^https?:\/\//i.test(ref) && { href: ref, target: '_blank', rel: 'noreferrer' }
    return h('a', { class: className, ...link }, icon('out'), label)
  }
  const hrefs = {
    fact: linkTo('facts', { id: ref }),
    symbol: linkTo('search', { q: ref.split(/[#.]/).at(-1), source: 'symbol' }),
    file: /:\d+(-\d+)?$/.test(ref) ? linkTo('search', { id: ref }) : linkTo('map', { path: ref }),
    commit: linkTo('search', { id: ref }),
    session: linkTo('search', { id: ref }),
  }
  return h(
    'a',
    { class: className, href: hrefs[kind] },
    icon(kind),
    h('span', { class: 'unseen' }, `${kind} `),
    label,
  )
}
