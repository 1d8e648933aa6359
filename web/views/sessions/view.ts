import { LIMITS } from '../../../src/limits'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { segments } from '../../parts/controls'
import { count } from '../../parts/layout'
import { split } from '../../parts/split'
import { empty, load, none } from '../../parts/states'
import { keepParams, type View } from '../../route'
import { briefPage } from './brief'
import type { Entry } from './entry'
import { sessionEntry } from './past'
import { reviewEntries } from './review'

const WHEN_NONE = {
  review: [
    'Nothing to review',
    'Standing orders that you give an agent, and the facts that agents or `knos distill` write, wait here for your word.',
  ],
  past: [
    'No sessions yet',
    '`knos point` reads what your agents have done here, and `knos doctor` says from where.',
  ],
} as const

export const sessionsView: View = async (params, signal) => {
  let tab = params.tab === 'review' || params.tab === 'past' ? params.tab : ''
  let review: Entry[] = []
  const tabs = h('div', { class: 'filters' })
  const toolbar = h('div', { class: 'titled' }, h('h1', {}, 'Sessions'), tabs)
  const { element, list, detail, item, choose, reveal, chosen } = split(toolbar, showDetail)
  const past = (await call('sessions', { limit: LIMITS.results })).sessions.map(sessionEntry)
  const entries = (): Entry[] => (tab === 'review' ? review : tab === 'past' ? past : [])

  /** Shows this entry, or the next one if it has been settled. */
  async function reload(id?: string): Promise<void> {
    const at = review.findIndex((entry) => entry.id === id)
    review = await reviewEntries(reload)
    const isSettled = at >= 0 && !review.some((entry) => entry.id === id)
    render(isSettled ? (review[at] ?? review.at(-1))?.id : id)
    if (isSettled)
      (
        list.querySelector<HTMLElement>('[aria-current]') ?? tabs.querySelector<HTMLElement>(':checked')
      )?.focus()
  }

  function render(wanted: string | undefined = chosen()): void {
    if (signal.aborted) return
    keepParams({ tab })
    const choices = [
      { value: '', label: 'Next brief' },
      { value: 'review', label: ['To review', count(review.length)] },
      { value: 'past', label: ['Past', count(past.length)] },
    ]
    const onTab = (value: string): void => {
      tab = value
      render()
    }
    fill(tabs, segments('Show', choices, tab, onTab))
    const shown = entries()
    choose((shown.find(({ id }) => id === wanted) ?? shown[0])?.id)
    if (tab === 'review' || tab === 'past') {
      fill(list, shown.length > 0 ? rows(shown) : empty('session', WHEN_NONE[tab][0], WHEN_NONE[tab][1]))
      return
    }
    const page = h('div')
    fill(list, page)
    load(page, call('brief', { asAgent: true }), briefPage)
  }

  function rows(shown: readonly Entry[]): Child {
    const older = 'These are the latest. Search finds what was said in older ones.'
    return [
      shown.map(({ id, group, row }, at) => [
        (at === 0 || group !== shown[at - 1]?.group) &&
          h('h2', { class: 'group topic' }, group ?? 'Latest first'),
        item(id, row),
      ]),
      shown === past && past.length === LIMITS.results && none(older),
    ]
  }

  function showDetail(id: string | undefined): void {
    const entry = entries().find((each) => each.id === id)
    element.classList.toggle('list-only', !entry)
    if (entry) load(detail, entry.detail(), (content) => content)
  }

  await reload(params.id)
  if (params.id && chosen()) reveal()
  return element
}
