import type { Fact } from '../../../src/facts/record'
import { type Child, h } from '../../dom'
import { time } from '../../parts/time'
import { evidenceLink } from './parts'

type Happening = { at: string; what: string; more?: Child; isCurrent?: boolean }

/** Returns every version of a fact and what became of each, newest first. Versions are numbered from the oldest. */
export function timeline(versions: readonly Fact[], open: (id: string) => void): HTMLElement {
  const isAlone = versions.length === 1
  const numberOf = (id: string): number => versions.findIndex((fact) => fact.id === id) + 1
  const told = ({ id }: Fact, what: string): string =>
    isAlone ? what : `Version ${numberOf(id)} ${what.replace(/^./, (first) => first.toLowerCase())}`

  const writings = versions.map(
    (fact): Happening => ({
      at: fact.at,
      what: told(fact, `Written by ${fact.author}`),
      more: !isAlone && wording(fact, open),
      isCurrent: fact.status === 'current',
    }),
  )
  const retirements = versions.flatMap((fact) =>
    fact.retirements.flatMap(({ at, by, supersededBy, reason, restoredAt }): Happening[] => {
      const how = supersededBy
        ? `Superseded by ${by}, with version ${numberOf(supersededBy)}`
        : `Archived by ${by}`
      return [
        { at, what: told(fact, reason ? `${how}: ${reason}` : how) },
        ...(restoredAt ? [{ at: restoredAt, what: told(fact, 'Restored') }] : []),
      ]
    }),
  )
  const entries = [...writings, ...retirements]
    .sort((a, b) => a.at.localeCompare(b.at))
    .reverse()
    .map(({ at, what, more, isCurrent }) =>
      h('li', { class: isCurrent && 'current' }, h('div', {}, h('span', {}, what), time(at)), more),
    )
  return h('ol', { class: 'timeline' }, entries)
}

/** Two versions may differ in anything but their words. */
function wording(
  { id, text, kind, about, key, paths, evidence, status }: Fact,
  open: (id: string) => void,
): Child {
  const particulars = [
    kind,
    about && `about ${about}`,
    key && `key ${key}`,
    paths.length > 0 && `on ${paths.join(', ')}`,
  ]
  return [
    h('button', { class: `version ${status}`, onclick: () => open(id) }, text),
    h('small', { class: 'excerpt' }, particulars.filter(Boolean).join(' · ')),
    evidence.length > 0 && h('div', { class: 'chips' }, evidence.map(evidenceLink)),
  ]
}
