import { type Reply, SOURCE_KINDS } from '../../../src/reply'
import { leadIn } from '../../../src/text/citation'
import { counted } from '../../../src/text/phrases'
import { call } from '../../api'
import { type Child, h } from '../../dom'
import { form, searchBox, segments, select } from '../../parts/controls'
import { split } from '../../parts/split'
import { empty, load, prose, warning } from '../../parts/states'
import { keepParams, type View } from '../../route'
import { sourceFigures } from '../now/memory'
import { answerDetail } from './detail'
import { matcher } from './highlight'
import { citation, excerpt } from './passage'

const MOST_ANSWERS = 30
const SOURCES = [
  { value: '', label: 'All' },
  ...SOURCE_KINDS.map((kind) => ({ value: kind, label: `${kind[0]?.toUpperCase()}${kind.slice(1)}s` })),
]
const PERIODS = {
  '': 'Any time',
  '1d': 'Past day',
  '7d': 'Past week',
  '30d': 'Past month',
  '1y': 'Past year',
}

export const searchView: View = (params) => {
  let source = params.source ?? ''
  let match = matcher('')
  const { box, input } = searchBox('Ask what was said, written or committed', params.q)
  const since = Object.assign(select(PERIODS, params.since), { ariaLabel: 'Since', onchange: ask })
  const asOf = h('input', { type: 'date', value: params.asOf ?? '', onchange: ask })
  const sources = segments('Source', SOURCES, source, (value) => {
    source = value
    ask()
  })
  const filters = h(
    'div',
    { class: 'filters' },
    sources,
    since,
    h('label', { class: 'inline' }, 'As of', asOf),
  )
  const { element, list, detail, item, choose, reveal } = split(form('stack', ask, box, filters), showDetail)
  input.toggleAttribute('data-first', !params.q && !params.id)

  function ask(): void {
    keepParams({ q: input.value.trim(), source, since: since.value, asOf: asOf.value }, 'pushState')
    search()
  }

  function search(wanted?: string): void {
    const question = input.value.trim()
    match = matcher(question)
    if (!question) {
      choose(wanted)
      element.classList.toggle('detail-only', Boolean(wanted))
      if (wanted) reveal()
      load(list, call('status', {}), (status) => [
        empty(
          'search',
          `Ask about ${status.repo}`,
          'Ask why something changed, or where it is defined. Each answer is quoted word for word, with its source.',
          sourceFigures(status),
          status.counts.session === 0 && h('p', {}, prose('Run `knos point` to read agent sessions too.')),
        ),
      ])
      return
    }
    const filter = {
      sources: source ? [source] : [],
      since: since.value || undefined,
      asOf: asOf.value || undefined,
    }
    element.classList.remove('detail-only')
    load(list, call('ask', { question, limit: MOST_ANSWERS, ...filter }), (reply) => {
      choose(wanted ?? reply.answers[0]?.id)
      return results(reply)
    })
  }

  function results({ answers, behind }: Reply): Child {
    const isFiltered = source || since.value || asOf.value
    const advice = isFiltered
      ? 'Widen the source or the dates.'
      : 'Try the words that a commit or the code would use.'
    const total = answers.length
    return [
      behind && warning(prose('Still catching up with the repo. Ask again, or run `knos point`.')),
      total === 0
        ? empty('search', 'Nothing in memory answers that', advice)
        : h('h2', { class: 'group', role: 'status' }, `${counted(total, 'answer')}, best first`),
      answers.map((answer) =>
        item(
          answer.id,
          citation(answer),
          excerpt(answer, match),
          answer.linked &&
            h('span', { class: 'linked' }, citation(answer.linked), excerpt(answer.linked, match)),
          answer.after?.map((turn) =>
            h('span', { class: 'linked' }, h('b', {}, leadIn(turn)), citation(turn), excerpt(turn, match)),
          ),
        ),
      ),
    ]
  }

  async function showDetail(ref: string | undefined): Promise<void> {
    element.classList.toggle('list-only', !ref)
    if (!ref) return
    await load(detail, call('show', { ref }), (reply) => answerDetail(reply, match, () => search()))
    scrollToMatch()
  }

  function scrollToMatch(): void {
    const found = detail.querySelector('.found mark') ?? detail.querySelector('.around + .found')
    found?.scrollIntoView({ block: found.matches('mark') ? 'center' : 'nearest' })
  }

  // In a narrow window the detail is hidden until its row is pressed, and what is hidden cannot scroll.
  list.onclick = scrollToMatch
  search(params.id)
  return element
}
