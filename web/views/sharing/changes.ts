import type { ChangeView } from '../../../src/sharing/access-history'
import type { TermChange } from '../../../src/sharing/terms'
import { type Child, h } from '../../dom'
import { badge, section, terms } from '../../parts/layout'
import { time } from '../../parts/time'
import { COMMIT_CHOICES, FACT_CHOICES } from './share-form'
import { explorerLink, folderName, moment } from './standing'

const TONES = { shared: 'good', changed: 'warn', unshared: 'plain' } as const

/** Returns the first line of an entry in a trail: who, what, how it went and when. */
export function entryHead(
  { reader, readerName, at }: Pick<ChangeView, 'reader' | 'readerName' | 'at'>,
  what: string,
  ...marks: Child[]
): HTMLElement {
  const who = h('b', { title: reader }, readerName ?? reader)
  return h('div', { class: 'citation' }, who, h('span', { class: 'by' }, what), marks, time(at))
}

/** Returns one share, change of terms or unshare, with the transaction that made it. */
export function changeRow(entry: ChangeView): Child {
  const { change, path, expiresAt, branch, commits, sessions, facts, transaction } = entry
  const given = [
    expiresAt ? `Until ${moment(expiresAt)}` : 'No expiry',
    `on ${branch}`,
    `${commits} commits`,
    sessions ? 'all facts and sessions' : `${facts} facts`,
  ]
  return h(
    'div',
    { class: 'grow' },
    entryHead(entry, folderName(path), badge(change, TONES[change])),
    change !== 'unshared' && h('small', {}, given.join(', ')),
    transaction && h('span', { class: 'mono soft' }, transaction),
    explorerLink(entry.explorerUrl, 'See the transaction'),
  )
}

/** Returns each term that differs, old and new, if any does. */
export function termChanges(title: string, changes: readonly TermChange[]): Child {
  return (
    changes.length > 0 &&
    section(
      title,
      undefined,
      terms(
        changes.map(({ term, from, to }) => [term, [`${shown(term, from)} → `, h('b', {}, shown(term, to))]]),
      ),
    )
  )
}

/** The action words a term for the command line. Here it reads as it does in the form. */
function shown(term: string, value: string): string {
  if (term === 'expiry') return value === 'never' ? value : moment(value)
  const choices: Record<string, Record<string, string>> = { commits: COMMIT_CHOICES, facts: FACT_CHOICES }
  return choices[term]?.[value] ?? value
}
