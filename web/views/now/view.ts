import type { Status } from '../../../src/actions/status'
import { SECOND } from '../../../src/text/time'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button } from '../../parts/controls'
import { badge, count, page, rows, section } from '../../parts/layout'
import { pathLinks } from '../../parts/paths'
import { none, problem, prose, warning } from '../../parts/states'
import { time, timeBar } from '../../parts/time'
import { toast } from '../../parts/toast'
import type { View } from '../../route'
import { sourceFigures, tierFigures } from './memory'

const POLL_MS = 3 * SECOND

export const nowView: View = async (_, signal) => {
  const body = h('div', { class: 'sections' })
  let shown = ''

  async function refresh(): Promise<void> {
    try {
      const status = await call('status', {})
      const latest = JSON.stringify(status)
      if (latest !== shown) fill(body, sections(status, refresh))
      shown = latest
    } catch (error) {
      shown = ''
      fill(body, problem(error))
    }
  }

  async function poll(): Promise<void> {
    if (signal.aborted) return
    if (!document.hidden) await refresh()
    setTimeout(poll, POLL_MS)
  }

  await poll()
  return page('Now', 'Who is working on what. This page keeps itself current.', undefined, body)
}

function sections(status: Status, onChange: () => Promise<void>): Child {
  const { claims, teamClaims, presence, claimEvents, behind } = status
  const noClaims =
    'Nobody holds any work. Agents take it with their `claim` tool, and you with `knos claim <topic>`.'
  const noEdits =
    'No agent has edited a file in the last 30 minutes. Run `knos connect --write` so that they report it.'
  const noEvents = 'None yet. When an agent meets work that another holds, what it did shows here.'
  return [
    behind && warning(prose('Still catching up with the repo. Run `knos point` to finish at once.')),
    section(
      'Claims',
      count(claims.length + teamClaims.length),
      rows(
        [...claims.map((claim) => claimRow(claim, onChange)), ...teamClaims.map(teamClaimRow)],
        (row) => row,
        none(noClaims),
      ),
    ),
    h(
      'div',
      { class: 'pair' },
      section('Who is in which file', undefined, rows(presence, presenceRow, none(noEdits))),
      section('Stand-downs and overrides', undefined, rows(claimEvents, eventRow, none(noEvents))),
    ),
    section('Sources', undefined, sourceFigures(status)),
    section('Tiers', undefined, tierFigures(status)),
  ]
}

function claimRow(claim: Status['claims'][number], onChange: () => Promise<void>): Child {
  const { id, topic, since, until } = claim
  const release = async (): Promise<void> => {
    const { released } = await call('done', { id })
    toast(released.length > 0 ? `Released "${topic}".` : 'That claim had already ended.')
    await onChange()
  }
  return [
    heldWork(claim),
    h('div', { class: 'countdown' }, time(until, 'left'), timeBar(since, until)),
    button('Release', release, { 'aria-label': `Release ${topic}`, 'data-key': `release:${id}` }),
  ]
}

/** Only its own machine can release it. */
function teamClaimRow(claim: Status['teamClaims'][number]): Child {
  return [
    heldWork(claim),
    h('div', { class: 'countdown' }, time(claim.until, 'left')),
    h('span', { class: 'no-button' }, badge('team', 'accent')),
  ]
}

function heldWork({ topic, by, paths }: Status['teamClaims'][number]): Child {
  return h(
    'div',
    { class: 'grow' },
    h('div', {}, h('b', {}, topic), h('span', { class: 'soft' }, ` held by ${by}`)),
    pathLinks(paths),
  )
}

function presenceRow({ path, by, at }: Status['presence'][number]): Child {
  return [h('div', { class: 'grow' }, pathLinks([path])), h('span', {}, by), time(at)]
}

function eventRow({ kind, agent, topic, holder, reason, at }: Status['claimEvents'][number]): Child {
  const did = kind === 'override' ? badge('overrode', 'warn') : badge('stood down')
  return [
    h(
      'div',
      { class: 'grow' },
      h('div', {}, h('b', {}, agent), ' ', did),
      h('div', { class: 'soft' }, `${topic}, held by ${holder}`),
      reason && h('q', {}, reason),
    ),
    time(at),
  ]
}
