import { SOURCE_KINDS } from '../../../src/reply'
import { readDuration } from '../../../src/text/time'
import { h } from '../../dom'
import { segments, select } from '../../parts/controls'
import type { Params, Step } from '../../route'
import { whereabouts } from '../../whereabouts'

/** As the link keeps them: `since` is a span or a day, and `asOf` a day. An empty one is not set. */
export type Chosen = Record<'source' | 'path' | 'since' | 'asOf' | 'from', string>

const SOURCES = [
  { value: '', label: 'All' },
  ...SOURCE_KINDS.map((kind) => ({ value: kind, label: `${kind[0]?.toUpperCase()}${kind.slice(1)}s` })),
]
const FROM_A_DAY = 'day'
const PERIODS = {
  '': 'Any time',
  '1d': 'Past day',
  '7d': 'Past week',
  '30d': 'Past month',
  '1y': 'Past year',
  [FROM_A_DAY]: 'From a date…',
}
const DAY_WRITTEN = /^\d{4}-\d\d-\d\d$/

/** Returns the controls that narrow a search, and a way to read them. */
export function filters(
  params: Params,
  onChange: (step: Step) => void,
): { element: HTMLElement; chosen: () => Chosen } {
  const changed = (): void => onChange('pushState')
  let source = params.source ?? ''
  const sources = segments('Source', SOURCES, source, (value) => {
    source = value
    changed()
  })
  const path = h('input', {
    class: 'path',
    value: params.path ?? '',
    placeholder: 'Any file or folder',
    ariaLabel: 'Path',
    spellcheck: false,
    onchange: changed,
  })
  const isFromADay = DAY_WRITTEN.test(params.since ?? '')
  const period = select(PERIODS, isFromADay ? FROM_A_DAY : params.since)
  const start = Object.assign(dayField(params.since, onChange), {
    ariaLabel: 'Start date',
    hidden: !isFromADay,
  })
  const asOf = dayField(params.asOf, onChange)
  period.ariaLabel = 'Since'
  period.onchange = (): void => {
    start.hidden = period.value !== FROM_A_DAY
    changed()
  }
  const { others } = whereabouts()
  const whom = { '': 'Here and teams', ...Object.fromEntries(others.map((name) => [name, `Only ${name}`])) }
  const from = Object.assign(select(whom, params.from), { ariaLabel: 'From', onchange: changed })

  return {
    element: h(
      'div',
      { class: 'filters' },
      sources,
      h(
        'div',
        { class: 'filters narrowing' },
        path,
        others.length > 0 && from,
        period,
        start,
        h('label', { class: 'inline' }, 'As of', asOf),
      ),
    ),
    chosen: () => ({
      source,
      path: path.value.trim(),
      since: start.hidden ? period.value : dayIn(start),
      asOf: dayIn(asOf),
      from: from.value,
    }),
  }
}

/** Returns the moments that were chosen. A day is the person's own, as every date on the page is; a span ends with As of. */
export function momentsOf({ since, asOf }: Chosen): { since: string | undefined; asOf: string | undefined } {
  const end = asOf ? Date.parse(`${asOf}T23:59:59.999`) : undefined
  const span = readDuration(since)
  const start = span ? Math.min(end ?? Infinity, Date.now()) - span : Date.parse(`${since}T00:00`)
  const written = (time: number | undefined): string | undefined =>
    time ? new Date(time).toISOString() : undefined
  return { since: since ? written(start) : undefined, asOf: written(end) }
}

/** A date field changes at nearly every digit, so all of one visit to it is one step back. */
function dayField(value: string | undefined, onChange: (step: Step) => void): HTMLInputElement {
  const field = h('input', { type: 'date', min: '1971-01-01', max: '9998-12-31' })
  if (value && DAY_WRITTEN.test(value)) field.value = value
  let step: Step = 'pushState'
  let last = dayIn(field)
  field.onblur = (): void => {
    step = 'pushState'
  }
  field.onchange = (): void => {
    if (dayIn(field) === last) return
    last = dayIn(field)
    onChange(step)
    step = 'replaceState'
  }
  return field
}

/** While its year is being typed, a date is in the year 2, 20 or 202. */
function dayIn({ validity, value }: HTMLInputElement): string {
  return validity.valid ? value : ''
}
