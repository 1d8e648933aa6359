import type { Fact } from '../../../src/facts/record'
import { call } from '../../api'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { section, terms } from '../../parts/layout'
import { pathLinks } from '../../parts/paths'
import { none, warning } from '../../parts/states'
import { toast, toastFailure } from '../../parts/toast'
import { factDialog } from './fact-dialog'
import { byline, evidenceLink } from './parts'
import { timeline } from './timeline'

/** Reads the facts again, and shows the one with this id. */
export type Reload = (id: string) => Promise<void>

export type FactDetail = { fact: Fact; rivals: readonly Fact[]; versions: readonly Fact[] }

/** Returns one fact with its evidence and timeline, and all that can be done with it. */
export function factDetail({ fact, rivals, versions }: FactDetail, reload: Reload): Child {
  const { id, text, about, key, paths, evidence, staleReason, unread } = fact
  return [
    h('header', { class: 'detail-head' }, byline(fact), h('p', { class: 'statement' }, text)),
    h('div', { class: 'actions' }, actions(fact, reload), h('code', { class: 'id' }, id)),
    staleReason &&
      warning(
        h('b', {}, 'May be out of date'),
        h(
          'p',
          {},
          `${staleReason}. Correct or archive the fact. If it still holds, press Correct and save it as it is.`,
        ),
      ),
    rivals.length > 0 && conflicts(fact, rivals, reload),
    terms([
      ['About', about !== paths[0] && about],
      ['Key', key && h('span', { class: 'mono' }, key)],
      ['Rests on', pathLinks(paths)],
      ['Teammates', audience(fact, reload)],
      ['Use', unread && 'No search has returned it yet'],
    ]),
    section(
      'Evidence',
      undefined,
      evidence.length > 0
        ? h('div', { class: 'card padded' }, evidence.map(evidenceLink))
        : none('None. Correct the fact to cite a file or a symbol, and knos will say when that changes.'),
    ),
    section('Timeline', undefined, timeline(versions, reload)),
  ]
}

function actions(fact: Fact, reload: Reload): Child {
  const { id } = fact
  const restore = async (): Promise<void> => {
    const { superseded } = await call('restoreFact', { id })
    toast(superseded.length > 0 ? 'Restored, in place of the fact that had its key.' : 'Restored.')
    await reload(id)
  }
  const archive = async (): Promise<void> => {
    await call('forget', { id })
    toast('Archived. It is out of every answer.', restore)
    await reload(id)
  }
  return fact.status === 'current'
    ? [
        button('Correct…', () => factDialog(fact, reload), { 'data-key': 'correct' }),
        button('Archive', archive, { 'data-key': 'shelve' }),
      ]
    : button('Restore', restore, { 'data-key': 'shelve' })
}

function conflicts({ id }: Fact, rivals: readonly Fact[], reload: Reload): HTMLElement {
  const settle = (winner: string, loser: string) => async (): Promise<void> => {
    await call('supersedeFact', { id: loser, by: winner })
    toast('Settled. The other fact is in the archive.', () =>
      call('restoreFact', { id: loser }).then(() => reload(loser)),
    )
    await reload(winner)
  }
  const keepAll = async (): Promise<void> => {
    await call('keepFact', { id })
    toast('Settled. Nothing was retired.')
    await reload(id)
  }
  return section(
    'May conflict with',
    button(rivals.length > 1 ? 'All are true' : 'Both are true', keepAll, { class: 'quiet' }),
    h(
      'div',
      { class: 'stack' },
      rivals.map((rival) =>
        h(
          'div',
          { class: 'card padded' },
          byline({ ...rival, conflictsWith: [] }),
          h('p', {}, rival.text),
          h(
            'div',
            { class: 'actions' },
            button('Retire this one', settle(id, rival.id)),
            button('Keep this one instead', settle(rival.id, id)),
          ),
        ),
      ),
    ),
  )
}

function audience({ id, personal, paths, approved, status }: Fact, reload: Reload): Child {
  if (status !== 'current') return undefined
  if (personal) return 'Never: it is personal'
  if (paths.length === 0) return 'Never: it rests on no path'
  const toggle = (): Promise<void> =>
    call('approveFacts', { ids: [id], revoke: approved }).then(() => reload(id))
  return h(
    'div',
    { class: 'actions' },
    approved ? 'Approved for those who have its paths' : 'Not approved',
    h(
      'button',
      { class: 'link', 'data-key': 'approve', onclick: () => toggle().catch(toastFailure) },
      approved ? 'Take back' : 'Approve',
    ),
  )
}
