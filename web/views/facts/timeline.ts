import type { Fact } from '../../../src/facts/record'
import { type Child, h } from '../../dom'
import { time } from '../../parts/time'
import { evidenceLink } from './parts'

type Happening = { at: string; what: string; more?: Child; isCurrent?: boolean }

/** Returns every version of a fact and what became of each, newest first. */
export function timeline(versions: readonly Fact[], open: (id: string) => void): HTMLElement {
  const happenings = versions.flatMap((fact): Happening[] => {
    const { id, text, author, at, evidence, status, retirements } = fact
    const quote = h('button', { class: `version ${status}`, onclick: () => open(id) }, text)
    const cited = evidence.length > 0 && h('div', { class: 'chips' }, evidence.map(evidenceLink))
    const more = versions.length > 1 && [quote, cited]
    return [
      { at, what: `Written by ${author}`, more, isCurrent: status === 'current' },
      ...retirements.flatMap(({ at, by, supersededBy, reason, restoredAt }): Happening[] => [
        { at, what: `${supersededBy ? 'Superseded' : 'Archived'} by ${by}${reason ? `: ${reason}` : ''}` },
        ...(restoredAt ? [{ at: restoredAt, what: 'Restored' }] : []),
      ]),
    ]
  })
  const entries = happenings
    .sort((a, b) => a.at.localeCompare(b.at))
    .reverse()
    .map(({ at, what, more, isCurrent }) =>
      h('li', { class: isCurrent && 'current' }, h('div', {}, h('span', {}, what), time(at)), more),
    )
  return h('ol', { class: 'timeline' }, entries)
}
