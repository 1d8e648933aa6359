import type { AddPrivateResult } from '../../../src/actions/privacy/add-private'
import type { Allowed } from '../../../src/actions/privacy/list-allowed'
import type { PrivateRules } from '../../../src/actions/privacy/list-private'
import { renderCounts } from '../../../src/text/kind-counts'
import { counted } from '../../../src/text/phrases'
import { call, type Watcher } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button, form } from '../../parts/controls'
import { icon } from '../../parts/icon'
import { rows, section } from '../../parts/layout'
import { load, none, problem, prose, warning } from '../../parts/states'
import { toast } from '../../parts/toast'
import { hiddenDialog, placeOf } from './hidden-dialog'

/** Returns the rules that hide things from agents and teammates alike, and the means to change them. */
export function privateRules(): HTMLElement {
  const list = h('div', { class: 'stack' })
  /** What the last change has to say stays until the next, as a toast could pass unread. */
  const notes = h('div', { class: 'stack notes', 'aria-live': 'polite' })
  const input = h('input', {
    required: true,
    placeholder: 'docs/salaries or *.sql',
    'aria-label': 'Path or pattern',
    spellcheck: false,
  })
  const refresh = (): Promise<void> =>
    load(list, Promise.all([call('listPrivate', {}), call('listAllowed', {})]), ([rules, { allowed }]) =>
      render(rules, allowed),
    )

  async function change(work: (watcher: Watcher) => Promise<Child>): Promise<void> {
    const notices: Child[] = []
    list.ariaBusy = 'true'
    const outcome = await work({ onNotice: (text) => notices.push(warning(prose(text))) }).catch(problem)
    fill(notes, notices, outcome)
    input.focus()
    await refresh()
  }

  const add = (path: string): Promise<void> =>
    change(async (watcher) => {
      const added = await call('addPrivate', { path }, watcher)
      input.value = ''
      return effectOf(added)
    })
  const remove = (path: string): Promise<void> =>
    change(async (watcher) => {
      await call('removePrivate', { path }, watcher)
      toast(`Removed the rule ${path}.`, () => add(path))
      return undefined
    })
  const hideAgain = (passage: Allowed): Promise<void> =>
    change(async (watcher) => {
      await call('disallowPrivate', { id: passage.id }, watcher)
      return good(`${placeOf(passage)} is hidden again.`)
    })

  function render({ rules, moved, vanished, inherited, defaults }: PrivateRules, allowed: Allowed[]): Child {
    const ruleRow = (rule: string): Child => [
      icon('lock'),
      h('span', { class: 'grow mono' }, rule),
      button('Remove', () => remove(rule), { class: 'quiet', 'aria-label': `Remove ${rule}` }),
    ]
    const allowedRow = (passage: Allowed): Child => [
      h(
        'div',
        { class: 'grow' },
        h('span', { class: 'mono' }, placeOf(passage)),
        h('small', {}, 'Cleared as a false alarm', passage.reason && `: ${passage.reason}`),
      ),
      button('Hide again', () => hideAgain(passage), { class: 'quiet' }),
    ]
    return [
      vanished.map((rule) =>
        warning(`${rule} is marked private, but has gone. If it moved, mark its new place.`),
      ),
      rows(
        rules,
        ruleRow,
        none(
          'You have no rules of your own. Add a path, and no agent or teammate will learn that it exists.',
        ),
      ),
      inherited.map(({ rule, from }) => h('small', {}, `${rule} is private by a rule of ${from}.`)),
      moved.map(({ path, from }) =>
        h('small', {}, `${path} is private too, as another name or a copy of ${from}.`),
      ),
      rows(allowed, allowedRow, undefined),
      h(
        'details',
        {},
        h('summary', {}, `${counted(defaults.length, 'default rule')}, and any text with a credential`),
        h(
          'div',
          { class: 'chips' },
          defaults.map((rule) => h('span', { class: 'chip' }, rule)),
        ),
      ),
    ]
  }

  refresh()
  const adding = form(
    'adding',
    () => add(input.value),
    input,
    h('button', { class: 'button' }, 'Make private'),
  )
  return section(
    'Private rules',
    button('What is hidden…', () => hiddenDialog(refresh), { class: 'quiet' }),
    h('div', { class: 'stack' }, adding, notes, list),
  )
}

function effectOf({ rule, added, hidden, formerPaths }: AddPrivateResult): Child {
  const counts = renderCounts(hidden)
  return [
    !added && good(`${rule} is a rule already.`),
    added && counts && good(`${rule} ${rule.startsWith('!') ? 'shows' : 'hides'} ${counts}.`),
    added &&
      !counts &&
      warning(`${rule} changes nothing that is stored so far. If it should, check its spelling.`),
    formerPaths.length > 0 &&
      warning(
        `Its other names are private with it: ${formerPaths.join(', ')}. `,
        prose('If another file has one of them now, exempt it with the rule `!/<path>`.'),
      ),
  ]
}

function good(text: string): HTMLElement {
  return h('div', { class: 'note good' }, icon('check'), text)
}
