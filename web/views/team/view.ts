import type { KnownTeam } from '../../../src/actions/teams/known-teams'
import type { TeamRosterResult } from '../../../src/actions/teams/team-roster'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button, segments } from '../../parts/controls'
import { icon } from '../../parts/icon'
import { page } from '../../parts/layout'
import { load, none, problem, prose, warning } from '../../parts/states'
import { keepParams, type View } from '../../route'
import { instructionsSection, rulesSection } from './documents'
import { historySection } from './history'
import { hubSection, sharesSection } from './hub'
import { inviteDialog } from './invite-dialog'
import { membersSection } from './members'
import { noTeam } from './no-team'

export const teamView: View = async (params) => {
  const [actions, tabs] = [h('div', { class: 'actions' }), h('div', { class: 'notes' })]
  const body = h('div', { class: 'sections' })
  const whole = page(
    'Team',
    'Who is in it, as the chain has it now, and what they share.',
    actions,
    tabs,
    body,
  )
  const root = h('div', { class: 'team' })
  let chosen = params.team

  function choose(address: string): void {
    chosen = address
    keepParams({ team: address })
    fill(body)
    refresh()
  }

  async function show(): Promise<void> {
    const { teams, wallet } = await call('knownTeams', {})
    const team = teams.find(({ address }) => address === chosen) ?? teams[0]
    if (!team) return void fill(root, noTeam(refresh))
    if (whole.parentElement !== root) fill(root, whole)
    const choices = teams.map(({ address, team }) => ({ value: address, label: team }))
    fill(tabs, teams.length > 1 && segments('Teams', choices, team.address, choose))

    const again = (): Child => button('Refresh', refresh, { class: 'quiet', 'data-key': 'refresh' })
    if (!body.firstChild) {
      fill(body, none('Asking the chain and the hub…'))
      fill(actions, again())
    }
    load(body, call('teamRoster', { team: team.address }).catch(problem), (roster) => {
      const isKnown = !(roster instanceof HTMLElement)
      const invite =
        isKnown &&
        roster.role === 'admin' &&
        button([icon('plus'), 'Invite'], () => inviteDialog(roster, refresh), {
          class: 'primary',
          'aria-keyshortcuts': 'n',
          'data-key': 'invite',
        })
      fill(actions, again(), invite)
      return isKnown
        ? sections(team, roster, wallet, refresh)
        : [
            roster,
            h(
              'div',
              { class: 'pair' },
              sharesSection(team, undefined, refresh),
              instructionsSection(team, undefined, refresh),
            ),
          ]
    })
  }

  function refresh(): Promise<void> {
    return show().catch((error: unknown) => void fill(body, problem(error)))
  }

  await show()
  return root
}

function sections(
  team: KnownTeam,
  roster: TeamRosterResult,
  wallet: string | null,
  refresh: () => void,
): Child {
  const { role } = roster
  return [
    !role &&
      warning(
        prose(
          `You are not in ${team.team} now. Ask an admin for a new invite, or forget the team with \`knos leave ${team.team}\`.`,
        ),
      ),
    membersSection(roster, wallet, refresh),
    h('div', { class: 'pair' }, role && sharesSection(team, roster, refresh), hubSection(roster, refresh)),
    role &&
      role !== 'hub' &&
      h(
        'div',
        { class: 'pair' },
        instructionsSection(team, roster, refresh),
        role !== 'reader' && rulesSection(roster, refresh),
      ),
    historySection(roster),
  ]
}
