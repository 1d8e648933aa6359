import { call, type Result } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button, searchBox, segments, showMore } from '../../parts/controls'
import { icon } from '../../parts/icon'
import { count } from '../../parts/layout'
import { split } from '../../parts/split'
import { empty, load } from '../../parts/states'
import { keepParams, type View } from '../../route'
import { factDetail } from './detail'
import { factDialog } from './fact-dialog'
import { CURRENT, LENSES } from './lenses'
import { byline } from './parts'

type Listed = Result<'listFacts'>['facts'][number]

const LISTED_AT_FIRST = 300

export const factsView: View = async (params) => {
  let facts: Listed[] = []
  let lens = params.lens ?? ''
  const { box, input } = searchBox('Filter by word, path, kind or author')
  const tabs = h('div', { class: 'filters' })
  const add = button([icon('plus'), 'Add a fact'], () => factDialog({}, reload), {
    class: 'primary',
    'aria-keyshortcuts': 'n',
  })
  const toolbar = h('div', { class: 'stack' }, h('div', { class: 'adding' }, box, add), tabs)
  const { element, list, detail, item, choose, reveal, chosen } = split(toolbar, showDetail)

  async function reload(id?: string): Promise<void> {
    facts = (await call('listFacts', { all: true })).facts
    // Follow a fact that is not under this lens to where it now is.
    const fact = facts.find((each) => each.id === id)
    if (fact && !(LENSES[lens] ?? CURRENT).shows(fact)) lens = CURRENT.shows(fact) ? '' : 'archived'
    if (fact && !hasWords(fact, input.value)) input.value = ''
    render(id)
  }

  function render(wanted: string | undefined = chosen()): void {
    keepParams({ lens })
    const { shows, whenNone } = LENSES[lens] ?? CURRENT
    const matching = facts.filter((fact) => hasWords(fact, input.value))
    const shown = matching.filter(shows)
    const choices = Object.entries(LENSES).map(([value, each]) => ({
      value,
      label: [each.label, count(matching.filter(each.shows).length)],
    }))
    const onLens = (value: string): void => {
      lens = value
      render()
    }
    fill(tabs, segments('Lens', choices, lens, onLens))
    choose((shown.find(({ id }) => id === wanted) ?? shown[0])?.id)
    const nothing = input.value
      ? empty('search', 'No fact here has those words', 'Try fewer words, or another lens.')
      : empty('facts', ...whenNone)
    fill(list, shown.length > 0 ? outline(shown) : nothing)
  }

  function outline(shown: readonly Listed[]): Child {
    const row = (fact: Listed, index: number): Child => [
      fact.topic !== shown[index - 1]?.topic && h('h2', { class: 'group topic' }, fact.topic),
      item(fact.id, h('span', { class: 'excerpt' }, fact.text), byline(fact)),
    ]
    const more = shown.length - LISTED_AT_FIRST
    const rest = (): Child =>
      shown.slice(LISTED_AT_FIRST).map((fact, index) => row(fact, index + LISTED_AT_FIRST))
    return [shown.slice(0, LISTED_AT_FIRST).map(row), more > 0 && showMore(more, rest)]
  }

  function showDetail(id: string | undefined): void {
    const fact = facts.find((each) => each.id === id)
    element.classList.toggle('list-only', !fact)
    if (!fact) return
    const rivals = facts.filter((other) => fact.conflictsWith.includes(other.id))
    load(detail, call('factTimeline', { ref: fact.id }), ({ versions }) =>
      factDetail({ fact, rivals, versions }, reload),
    )
  }

  input.oninput = () => render()
  await reload(params.id)
  if (params.id) reveal()
  if (params.add) {
    keepParams({ add: undefined })
    setTimeout(() => factDialog({ paths: [params.add ?? '.'] }, reload))
  }
  return element
}

function hasWords({ text, topic, kind, author, key, paths }: Listed, typed: string): boolean {
  const all = [text, topic, kind, author, key, ...paths].join(' ').toLowerCase()
  return typed
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word))
}
