import type { AuditResult } from '../../../src/actions/sharing/audit'
import { counted } from '../../../src/text/phrases'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button } from '../../parts/controls'
import { badge, rows, section } from '../../parts/layout'
import { load, none, prose } from '../../parts/states'
import { time } from '../../parts/time'
import { linkTo } from '../../route'

const MOST_ENTRIES = 50
const TONES = { allowed: 'good', denied: 'danger', failed: 'warn' } as const

/** Returns who asked what and what they were given, with a check that the trail is whole. */
export function auditTrail(): HTMLElement {
  const list = h('div', { class: 'stack' })
  const verdict = h('span', { role: 'status' })
  const verify = async (): Promise<void> => {
    const { intact, entries, faults } = await call('verifyAudit', {})
    const broken = `entry ${faults[0]?.entry} was ${faults[0]?.problem}`
    fill(
      verdict,
      intact ? badge(`${counted(entries, 'entry', 'entries')} intact`, 'good') : badge(broken, 'danger'),
    )
  }
  load(list, call('audit', { limit: MOST_ENTRIES }), ({ entries, strangers }) => [
    rows(
      entries,
      entryRow,
      none('No teammate has asked anything. Run `knos serve` so that they can; each question shows here.'),
    ),
    entries.length === MOST_ENTRIES &&
      h('small', {}, prose('These are the newest. `knos audit` goes further back.')),
    strangers > 0 &&
      h('small', {}, `Also ${counted(strangers, 'attempt')} on this machine by strangers, who got nothing.`),
  ])
  return section('Audit trail', [verdict, button('Verify', verify, { class: 'quiet' })], list)
}

function entryRow({
  at,
  reader,
  readerName,
  tool,
  question,
  outcome,
  answers,
}: AuditResult['entries'][number]): Child {
  const given = answers.map((id) =>
    h('a', { class: 'chip', href: linkTo('search', { id }), title: id }, id.slice(0, 6)),
  )
  return h(
    'div',
    { class: 'grow' },
    h(
      'div',
      { class: 'citation' },
      h('b', { title: reader }, readerName ?? reader),
      h('span', { class: 'by' }, tool),
      badge(outcome, TONES[outcome]),
      time(at),
    ),
    question === null ? h('small', {}, 'The question was purged.') : h('q', { class: 'excerpt' }, question),
    given.length > 0 && h('div', { class: 'chips' }, h('small', {}, 'Given'), given),
  )
}
