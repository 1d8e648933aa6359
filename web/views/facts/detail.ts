import type { Version } from '../../../src/actions/facts/fact-timeline'
import type { Evidence } from '../../../src/reply'
import { missingPathNote } from '../../../src/text/fact-notes'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { badge, section, terms } from '../../parts/layout'
import { pathLinks } from '../../parts/paths'
import { none, warning } from '../../parts/states'
import { audience } from './audience'
import { factDialog } from './fact-dialog'
import type { Listed, Reload } from './listed'
import { evidenceLink, factHead } from './parts'
import { rivalSections } from './rivals'
import { archive, restore } from './shelve'
import { timeline } from './timeline'

/** A teammate's fact has no `versions`: a hub keeps only what is current. */
export type FactDetail = { listed: Listed; all: readonly Listed[]; versions: readonly Version[] }

/** Returns one fact with its evidence and timeline, and all that can be done with it. */
export function factDetail({ listed, all, versions }: FactDetail, reload: Reload): Child {
  const fact: Listed & Version = { ...listed, ...versions.find(({ id }) => id === listed.id) }
  const { id, about, key, paths, team, approved, staleReason, missingPaths = [], unread } = fact
  const mend = team
    ? 'Correct it, if so.'
    : 'Correct or archive the fact. If it still holds, press Correct and save it as it is.'
  return [
    factHead(fact),
    h('div', { class: 'actions' }, actions(fact, reload), h('code', { class: 'id' }, id)),
    staleReason && warning(h('b', {}, 'May be out of date'), h('p', {}, `${staleReason}. ${mend}`)),
    !staleReason &&
      missingPaths.length > 0 &&
      warning(
        h('b', {}, 'Rests on a path that is not here'),
        missingPaths.map((path) => h('p', {}, missingPathNote(path))),
      ),
    rivalSections(fact, all, reload),
    terms([
      ['About', about !== paths[0] && about],
      ['Key', key && h('span', { class: 'mono' }, key)],
      ['Rests on', pathLinks(paths)],
      [
        'From',
        team && `The team ${team}${approved ? '' : '. An agent wrote it, and no person has approved it'}`,
      ],
      ['Teammates', !team && audience(fact, reload)],
      ['Use', unread && 'No search has returned it yet'],
    ]),
    evidenceSection(fact),
    versions.length > 0 && section('Timeline', undefined, timeline(versions, reload)),
  ]
}

/** Returns what a fact cites. Each link leads to where that is now. */
export function evidenceSection({ evidence, moves = [], team }: Version & { team?: string }): Child {
  const row = (cited: Evidence): Child => {
    const move = moves.find(({ from }) => from.ref === cited.ref)
    if (!move) return evidenceLink(cited)
    const was = h('small', { class: 'mono' }, move.to ? `was ${cited.ref}` : cited.ref)
    return h(
      'div',
      { class: 'actions' },
      move.to && evidenceLink(move.to),
      was,
      !move.to && badge('gone', 'warn'),
    )
  }
  if (evidence.length > 0)
    return section('Evidence', undefined, h('div', { class: 'card padded' }, evidence.map(row)))
  const advice = 'None. Correct the fact to cite a file or a symbol, and knos will say when that changes.'
  return section('Evidence', undefined, none(team ? 'None.' : advice))
}

function actions(fact: Listed & Version, reload: Reload): Child {
  const { id, team } = fact
  if (fact.status !== 'current') return button('Restore', () => restore(id, reload), { 'data-key': 'shelve' })
  // A teammate's evidence is for their words, and names lines of their branch.
  const start = team ? { ...fact, evidence: [] } : fact
  return [
    button('Correct…', () => factDialog(start, reload), { 'data-key': 'correct' }),
    !team && button('Archive', () => archive(id, reload), { 'data-key': 'shelve' }),
  ]
}
