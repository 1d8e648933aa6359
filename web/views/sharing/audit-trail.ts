import type { AuditResult } from '../../../src/actions/sharing/audit'
import type { TeamView } from '../../../src/sharing/teams/team-view'
import { counted } from '../../../src/text/phrases'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button, segments } from '../../parts/controls'
import { badge, rows, section } from '../../parts/layout'
import { load, none } from '../../parts/states'
import { linkTo } from '../../route'
import { changeRow, entryHead } from './changes'

const PAGE = 50
const TONES = { allowed: 'good', denied: 'danger', failed: 'warn' } as const
const NO_READS =
  'No teammate has asked anything. Run `knos serve` so that they can; each question shows here.'

/** Returns who asked what, here and at each team's hub, and who was given what, with a check that the trail is whole. */
export function auditTrail(): { element: HTMLElement; refresh: () => void } {
  const [tabs, list] = [h('div'), h('div', { class: 'stack' })]
  const verdict = h('span', { role: 'status' })
  /** `reads`, `changes`, or `at` and a team's name. */
  let chosen = 'reads'

  async function verify(): Promise<void> {
    const { intact, entries, faults } = await call('verifyAudit', {})
    const broken = `entry ${faults[0]?.entry} was ${faults[0]?.problem}`
    fill(
      verdict,
      intact ? badge(`${counted(entries, 'entry', 'entries')} intact`, 'good') : badge(broken, 'danger'),
    )
  }

  function show(limit: number): Promise<void> {
    const [, team] = chosen.split(' ')
    const asked = !team
      ? call('audit', { limit, changes: chosen === 'changes' })
      : call('teamAudit', { limit, team })
    return load(list, asked, ({ entries, changes, strangers }) => [
      changes
        ? rows(changes, changeRow, none('Nothing has been shared or unshared.'))
        : rows(
            entries,
            (entry) => readRow(entry, team),
            none(!team ? NO_READS : 'The hub has answered nobody from what you share.'),
          ),
      (changes ?? entries).length === limit &&
        button('Show older', () => show(limit + PAGE), { 'data-key': 'older' }),
      !changes &&
        strangers > 0 &&
        h(
          'small',
          {},
          `Also ${counted(strangers, 'attempt')} on this machine by strangers, who got nothing.`,
        ),
    ])
  }

  function tabsFor(teams: readonly TeamView[]): Child {
    const choices = [
      { value: 'reads', label: 'Reads here' },
      ...teams.map(({ team }) => ({ value: `at ${team}`, label: `At ${team}'s hub` })),
      { value: 'changes', label: 'Changes' },
    ]
    return segments('Trail', choices, chosen, (value) => {
      chosen = value
      show(PAGE)
    })
  }

  function refresh(): void {
    fill(verdict)
    show(PAGE)
    const teams = call('knownTeams', {}).then(
      (known) => known.teams,
      () => [],
    )
    load(tabs, teams, tabsFor)
  }

  const aside = [verdict, button('Verify', verify, { class: 'quiet' })]
  return { element: section('Audit trail', aside, h('div', { class: 'stack' }, tabs, list)), refresh }
}

/** A hub's ids are its own, so what it gave is read `from` that team. */
function readRow(entry: AuditResult['entries'][number], from: string | undefined): Child {
  const { via, tool, question, outcome, answers, client, teams, payment } = entry
  const how = [client && `Through ${client}`, teams && 'As a member of a team', payment && `Paid ${payment}`]
  const given = answers.map((id) =>
    h('a', { class: 'chip', href: linkTo('search', { id, from }), title: id }, id.slice(0, 6)),
  )
  return h(
    'div',
    { class: 'grow' },
    entryHead(entry, tool, via === 'sale' && badge('sale', 'accent'), badge(outcome, TONES[outcome])),
    question
      ? h('q', { class: 'question' }, question)
      : h('small', {}, `The question was ${question === null ? 'purged' : 'not kept'}.`),
    how.map((line) => line && h('small', {}, line)),
    given.length > 0 && h('div', { class: 'chips' }, h('small', {}, 'Given'), given),
  )
}
