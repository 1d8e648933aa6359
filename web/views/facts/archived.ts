import type { Archived } from '../../../src/actions/facts/list-archived'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { terms } from '../../parts/layout'
import { pathLinks } from '../../parts/paths'
import { time } from '../../parts/time'
import { citation, excerpt, isCode } from '../search/passage'
import type { Reload } from './listed'
import { quote, unmarked } from './parts'
import { restore } from './shelve'

/** Returns the row of an archived commit, piece of code or turn. */
export function archivedRow({ answer }: Archived): Child {
  return [excerpt(answer, unmarked), citation(answer)]
}

export function archivedDetail({ answer, at, by, reason }: Archived, reload: Reload): Child {
  const { id, paths } = answer
  return [
    h(
      'header',
      { class: 'detail-head' },
      h('p', { class: 'statement' }, 'Archived, and out of every answer'),
    ),
    h(
      'div',
      { class: 'actions' },
      button('Restore', () => restore(id, reload), { 'data-key': 'shelve' }),
      h('code', { class: 'id' }, id),
    ),
    terms([
      ['By', h('div', { class: 'actions' }, `${by}${reason ? `: ${reason}` : ''}`, time(at))],
      ['Rests on', !isCode(answer) && pathLinks(paths)],
    ]),
    quote(answer),
  ]
}
