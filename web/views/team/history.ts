import type { TeamHistoryResult } from '../../../src/actions/teams/team-history'
import { explorerUrl } from '../../../src/chain/network-choice'
import type { TeamView } from '../../../src/sharing/teams/team-view'
import { call } from '../../api'
import { type Child, h } from '../../dom'
import { badge, rows, section } from '../../parts/layout'
import { load } from '../../parts/states'
import { explorerLink, moment, person } from '../sharing/standing'

type Spell = TeamHistoryResult['spells'][number]

/** Returns who held which role from when to when, newest first, each as a bar across the team's life. */
export function historySection({ address, network }: TeamView): HTMLElement {
  const body = h('div')
  load(body, call('teamHistory', { team: address }), ({ spells }) => {
    const starts = spells.map(({ from }) => Date.parse(from))
    // A chain's clock may run ahead of this one.
    const [first, now] = [Math.min(...starts), Math.max(Date.now(), ...starts)]
    return rows(spells.toReversed(), (spell) => spellRow(spell, network, first, now), undefined)
  })
  return section(
    'Who had access',
    explorerLink(explorerUrl(network, `address/${address}#events`), 'Events'),
    body,
  )
}

function spellRow(
  { address, name, role, from, until }: Spell,
  network: string,
  first: number,
  now: number,
): Child {
  const end = until === null ? Infinity : Date.parse(until)
  const isOver = end <= now
  const share = (length: number): string => `${(100 * length) / Math.max(now - first, 1)}%`
  const bar = h('div', { class: isOver ? 'plain' : 'good' })
  bar.style.setProperty('--before', share(Date.parse(from) - first))
  bar.style.setProperty('--after', share(now - Math.min(end, now)))
  const period =
    until === null ? `Since ${moment(from)}` : `${moment(from)} ${isOver ? 'to' : 'until'} ${moment(until)}`
  return [
    h('div', { class: 'grow who' }, person(address, name, badge(role), isOver && h('small', {}, 'ended'))),
    h(
      'div',
      { class: 'spell' },
      h('div', { class: 'track', 'aria-hidden': true }, bar),
      h('small', {}, period),
      explorerLink(explorerUrl(network, `address/${address}`), 'Explorer'),
    ),
  ]
}
