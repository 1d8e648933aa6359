import { grouped } from '../../src/text/phrases'
import { type Child, h } from '../dom'
import { icon } from './icon'
import { toastFailure } from './toast'

export type ButtonOptions = {
  class?: string
  'aria-label'?: string
  'aria-keyshortcuts'?: string
  'data-key'?: string
  /** Each click of a double click counts. */
  'data-repeats'?: true
}

/** Returns a button that ignores presses while its work runs, and says so if that fails. */
export function button(label: Child, work: () => unknown, options: ButtonOptions = {}): HTMLButtonElement {
  const onclick = async (): Promise<void> => {
    // Not `disabled`, which would drop the keyboard's focus.
    if (element.ariaDisabled) return
    element.ariaDisabled = 'true'
    await (async () => work())().catch(toastFailure)
    element.ariaDisabled = null
  }
  const element = h(
    'button',
    { ...options, type: 'button', class: `button ${options.class ?? ''}`, onclick },
    label,
  )
  return element
}

export type Choice = { value: string; label: Child }

/** Returns radio buttons drawn as one row of tabs. */
export function segments(
  name: string,
  choices: readonly Choice[],
  chosen: string,
  onChoose: (value: string) => void,
): HTMLElement {
  const radios = choices.map(({ value, label }) =>
    h(
      'label',
      {},
      h('input', {
        type: 'radio',
        name,
        value,
        checked: value === chosen,
        'data-key': `${name}:${value}`,
        onchange: () => onChoose(value),
      }),
      label,
    ),
  )
  return h('div', { class: 'segments', role: 'radiogroup', 'aria-label': name }, radios)
}

/** Returns a drop-down of `value: label` pairs. */
export function select(options: Record<string, string>, chosen?: string): HTMLSelectElement {
  return h(
    'select',
    {},
    Object.entries(options).map(([value, label]) =>
      h('option', { value, selected: value === chosen }, label),
    ),
  )
}

export function field(label: string, control: HTMLElement, help?: string): HTMLElement {
  control.ariaLabel = label
  return h('label', { class: 'field' }, h('span', {}, label), control, help && h('small', {}, help))
}

/** Returns the field that `/` goes to, and the box that holds it. */
export function searchBox(label: string, value: string = ''): { box: HTMLElement; input: HTMLInputElement } {
  const input = h('input', {
    type: 'search',
    value,
    placeholder: label,
    'aria-label': label,
    spellcheck: false,
  })
  return { box: h('div', { class: 'search-box' }, icon('search'), input, h('kbd', {}, '/')), input }
}

/** Returns a form that runs `submit` instead of leaving the page. */
export function form(className: string, submit: () => void, ...children: Child[]): HTMLFormElement {
  const onsubmit = (event: Event): void => {
    event.preventDefault()
    submit()
  }
  return h('form', { class: className, onsubmit }, children)
}

/** Returns a row that gives way to the rest of a long list, which is built only then. */
export function showMore(more: number, rest: () => Child): HTMLElement {
  const onclick = (): void => {
    const rows = h('div', {}, rest())
    element.replaceWith(rows)
    rows.querySelector<HTMLElement>('.item')?.focus()
  }
  const element = h(
    'button',
    { type: 'button', class: 'item line more', onclick },
    `Show ${grouped(more)} more`,
  )
  return element
}

export function checkbox(label: string, box: HTMLInputElement): HTMLElement {
  return h('label', { class: 'inline' }, box, label)
}
