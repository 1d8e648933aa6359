import type { KnownTeam } from '../../../src/actions/teams/known-teams'
import type { TeamRosterResult } from '../../../src/actions/teams/team-roster'
import type { TeamView } from '../../../src/sharing/teams/team-view'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button, field } from '../../parts/controls'
import { icon } from '../../parts/icon'
import { rows, section } from '../../parts/layout'
import { load, none, prose, warning } from '../../parts/states'
import { textInput } from '../sharing/share-form'
import { lastHeard } from './hub'
import { transactionDialog } from './transaction-dialog'

const TITLE = 'Instructions'

/** Returns what every member's agents are told at the start. Without a roster, it is what the hub last gave. */
export function instructionsSection(
  team: KnownTeam,
  roster: TeamRosterResult | undefined,
  onChange: () => void,
): HTMLElement {
  const shown = (text: string): Child =>
    text
      ? h('div', { class: 'card padded instructions' }, text)
      : none("None yet. An admin can write what every member's agents are told at the start.")
  const body = h('div', { class: 'stack' })
  const { last } = team
  if (!roster)
    return section(
      TITLE,
      undefined,
      fill(
        body,
        last ? [shown(last.instructions), lastHeard(last.checkedAt)] : none('Only the hub can say.'),
      ),
    )

  const current = call('teamInstructions', { scope: team.team })
  load(body, current, ({ text }) => shown(text))
  const edit = async (): Promise<void> => instructionsDialog(team, (await current).text, onChange)
  const options = { class: 'quiet', 'aria-label': 'Edit the instructions', 'data-key': 'edit' }
  return section(TITLE, roster.role === 'admin' && button('Edit…', edit, options), body)
}

function instructionsDialog({ team, network }: TeamView, value: string, onChange: () => void): void {
  const text = h('textarea', { value, rows: 10 })
  transactionDialog({
    title: `Instructions of ${team}`,
    fields: field(
      'Instructions',
      text,
      "Every member's agents get these at the start. Only their hash goes on the chain.",
    ),
    label: `Save on ${network}`,
    send: (watcher) =>
      call(
        'teamInstructions',
        { scope: team, ...(text.value.trim() ? { text: text.value } : { clear: true }) },
        watcher,
      ),
    describe: (saved) => ({
      headline: `${saved.text ? 'Saved' : 'Cleared'} the instructions of ${team}.`,
      more: saved.warnings.map((each) => warning(prose(each))),
    }),
    onChange,
  })
}

/** Returns the rules that keep paths out of all that any member shares. */
export function rulesSection(roster: TeamRosterResult, onChange: () => void): HTMLElement {
  const { address: team, network } = roster
  const isAdmin = roster.role === 'admin'
  const add = (): void => {
    const rule = textInput('', 'docs/salaries or *.sql', true)
    transactionDialog({
      title: `Keep a path from ${roster.team}`,
      fields: field('Path or pattern', rule, 'It is hidden in what every member shares, in every repo.'),
      label: `Add on ${network}`,
      send: (watcher) => call('teamPrivate', { team, rule: rule.value }, watcher),
      describe: ({ rules }) => ({ headline: `Added the rule ${rules.at(-1)}.` }),
      onChange,
    })
  }
  const remove = (rule: string): void =>
    transactionDialog({
      title: `Remove the rule ${rule}`,
      fields: warning('What it hides will go to the hub from every member who shares it.'),
      label: `Remove on ${network}`,
      send: (watcher) => call('teamPrivate', { team, rule, remove: true }, watcher),
      describe: () => ({ headline: `Removed the rule ${rule}.` }),
      onChange,
    })
  const row = (rule: string): Child => [
    icon('lock'),
    h('span', { class: 'grow mono' }, rule),
    isAdmin && button('Remove…', () => remove(rule), { class: 'quiet', 'aria-label': `Remove ${rule}` }),
  ]
  const body = h('div')
  load(body, call('teamPrivate', { team }), ({ rules }) =>
    rows(rules, row, none('No rules. An admin can name paths that no member sends to the hub.')),
  )
  const options = { class: 'quiet', 'aria-label': 'Add a rule', 'data-key': 'rule' }
  return section('Kept from the team', isAdmin && button('Add…', add, options), body)
}
