import type { Hidden } from '../../../src/actions/privacy/list-hidden'
import type { PrivateRules } from '../../../src/actions/privacy/list-private'
import { renderCounts } from '../../../src/text/kind-counts'
import { counted, grouped } from '../../../src/text/phrases'
import { call } from '../../api'
import { type Child, h } from '../../dom'
import { button, form } from '../../parts/controls'
import { openDialog } from '../../parts/dialog'
import { icon } from '../../parts/icon'
import { rows, section } from '../../parts/layout'
import { load, none } from '../../parts/states'
import { toast, toastFailure } from '../../parts/toast'
import { linkTo } from '../../route'

const MOST_HIDDEN_SHOWN = 200

/** Returns the rules that hide things from agents and teammates alike, and the means to change them. */
export function privateRules(): HTMLElement {
  const list = h('div', { class: 'stack' })
  const input = h('input', {
    required: true,
    placeholder: 'docs/salaries or *.sql',
    'aria-label': 'Path or pattern',
    spellcheck: false,
  })
  const refresh = (): Promise<void> => load(list, call('listPrivate', {}), render)

  async function add(path: string): Promise<void> {
    const { rule, added, hidden } = await call('addPrivate', { path })
    const verb = rule.startsWith('!') ? 'shows' : 'hides'
    toast(
      added
        ? `${rule} ${verb} ${renderCounts(hidden) || 'nothing more for now'}.`
        : `${rule} is a rule already.`,
    )
    input.value = ''
    await refresh()
  }

  async function remove(path: string): Promise<void> {
    await call('removePrivate', { path })
    toast(`Removed the rule ${path}.`, () => add(path))
    input.focus()
    await refresh()
  }

  function render({ rules, moved, defaults }: PrivateRules): Child {
    const row = (rule: string): Child => [
      icon('lock'),
      h('span', { class: 'grow mono' }, rule),
      button('Remove', () => remove(rule), { class: 'quiet', 'aria-label': `Remove ${rule}` }),
    ]
    return [
      rows(
        rules,
        row,
        none(
          'You have no rules of your own. Add a path, and no agent or teammate will learn that it exists.',
        ),
      ),
      moved.map(({ path, from }) => h('small', {}, `${path} is private too: git moved ${from} there.`)),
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
    () => add(input.value).catch(toastFailure),
    input,
    h('button', { class: 'button' }, 'Make private'),
  )
  return section(
    'Private rules',
    button('What is hidden…', hiddenDialog, { class: 'quiet' }),
    h('div', { class: 'stack' }, adding, list),
  )
}

function hiddenDialog(): void {
  const body = h('div', { class: 'stack' })
  const row = ({ id, kind, ref, reason, clearable }: Hidden): Child => [
    h(
      'div',
      { class: 'grow' },
      h(
        'a',
        { class: 'mono', href: linkTo('search', { id }) },
        kind === 'file' || kind === 'symbol' ? ref : `${kind} ${ref.slice(0, 8)}`,
      ),
      h('small', {}, reason),
    ),
    clearable && button('Not a secret', () => call('allowPrivate', { id }).then(refresh)),
  ]
  const refresh = (): Promise<void> =>
    load(body, call('listHidden', {}), ({ hidden }) => [
      rows(
        // False alarms come first, as they are the ones to act on.
        hidden.toSorted((a, b) => Number(b.clearable) - Number(a.clearable)).slice(0, MOST_HIDDEN_SHOWN),
        row,
        none('Nothing is hidden. Add a rule to hide a path.'),
      ),
      hidden.length > MOST_HIDDEN_SHOWN &&
        none(
          `And ${grouped(hidden.length - MOST_HIDDEN_SHOWN)} more. \`knos private --hidden\` lists them all.`,
        ),
    ])
  openDialog('Hidden from agents and teammates', () => body)
  refresh()
}
