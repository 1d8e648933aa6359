import type { Fact } from '../../../src/facts/record'
import type { Evidence } from '../../../src/reply'
import { type Child, h } from '../../dom'
import { icon } from '../../parts/icon'
import { badge } from '../../parts/layout'
import { time } from '../../parts/time'
import { linkTo } from '../../route'

/** Returns a fact's kind, author, marks and date, on one line. */
export function byline({ kind, author, at, status, stale, conflictsWith, personal }: Fact): HTMLElement {
  return h(
    'span',
    { class: 'citation kind-fact' },
    icon('fact'),
    h('b', {}, kind),
    h('span', { class: 'by' }, author),
    personal && badge('personal'),
    stale && badge('stale', 'warn'),
    conflictsWith.length > 0 && badge('conflict', 'danger'),
    status !== 'current' && badge(status === 'retracted' ? 'archived' : status),
    time(at),
  )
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
