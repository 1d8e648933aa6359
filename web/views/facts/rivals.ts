import { call } from '../../api'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { section } from '../../parts/layout'
import { toast } from '../../parts/toast'
import type { Listed, Reload } from './listed'
import { byline } from './parts'
import { archive } from './shelve'

/** Returns the facts that one may contradict, corrects or is corrected by, each with the ways to settle that. */
export function rivalSections(fact: Listed, all: readonly Listed[], reload: Reload): Child {
  const { id, team, conflictsWith, disputedBy = [] } = fact
  const rivals = team ? [] : all.filter((other) => conflictsWith.includes(other.id))
  const later = all.filter((other) => disputedBy.includes(other.id))
  const earlier = all.filter((other) => other.disputedBy?.includes(id))
  const open = (other: Listed): Child => button('Open', () => reload(other.id))
  const standBy = async (): Promise<void> => {
    await call('correctFact', { id })
    toast('Confirmed. Yours now goes ahead of theirs.')
    await reload(id)
  }
  const answer = (): Child => [
    button('Accept, and archive mine', () => archive(id, reload)),
    button('Stand by mine', standBy),
  ]
  return [
    later.length > 0 && section('Corrected by', undefined, cards(later, team ? open : answer)),
    earlier.length > 0 && section('Corrects', undefined, cards(earlier, open)),
    rivals.length > 0 && conflicts(id, rivals, reload),
  ]
}

function conflicts(id: string, rivals: readonly Listed[], reload: Reload): HTMLElement {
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
    cards(rivals, (rival) => [
      button('Retire this one', settle(id, rival.id)),
      button('Keep this one instead', settle(rival.id, id)),
    ]),
  )
}

function cards(facts: readonly Listed[], actions: (fact: Listed) => Child): HTMLElement {
  return h(
    'div',
    { class: 'stack' },
    facts.map((fact) =>
      h(
        'div',
        { class: 'card padded' },
        byline({ ...fact, conflictsWith: [], disputedBy: [] }),
        h('p', {}, fact.text),
        h('div', { class: 'actions' }, actions(fact)),
      ),
    ),
  )
}
