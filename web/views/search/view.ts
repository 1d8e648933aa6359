import type { Status } from '../../../src/actions/status'
import type { Answer, Reply } from '../../../src/reply'
import { counted } from '../../../src/text/phrases'
import { call } from '../../api'
import { type Child, h } from '../../dom'
import { form, searchBox } from '../../parts/controls'
import { split } from '../../parts/split'
import { empty, load, prose } from '../../parts/states'
import { keepParams, type Step, type View } from '../../route'
import { whereabouts } from '../../whereabouts'
import { sourceFigures } from '../now/memory'
import { bestLines } from './code'
import { answerDetail, fetchAnswer } from './detail'
import { filters, momentsOf } from './filters'
import { matcher } from './highlight'
import { isCode } from './passage'
import { answerRow, replyNotes } from './results'

const MOST_ANSWERS = 30
const MOST_COMMITS = 100

export const searchView: View = (params, signal) => {
  let match = matcher('')
  let answers: readonly Answer[] = []
  const { box, input } = searchBox('Ask what was said, written or committed', params.q)
  const narrowing = filters(params, ask)
  const toolbar = h(
    'div',
    { class: 'stack' },
    form('', () => ask('pushState'), box),
    narrowing.element,
  )
  const { element, list, detail, item, choose, chosen, reveal } = split(toolbar, showDetail)
  const listed = (): Answer | undefined => answers.find(({ id }) => id === chosen())
  input.toggleAttribute('data-first', !params.q && !params.id && !params.path)

  function ask(step: Step): void {
    keepParams({ q: input.value.trim(), ...narrowing.chosen() }, step)
    search()
  }

  /** With no question, a path lists its commits, and an id is shown alone. */
  function search(wanted?: string): void {
    const question = input.value.trim()
    const { source, path, from } = narrowing.chosen()
    const moments = momentsOf(narrowing.chosen())
    match = matcher(question)
    element.classList.remove('detail-only')
    if (question) {
      const where = { sources: source ? [source] : [], path: path || undefined, from: from || undefined }
      const asked = call('ask', { question, limit: MOST_ANSWERS, ...where, ...moments })
      showReply(asked, wanted, (total) => `${counted(total, 'answer')}, best first`)
    } else if (path && !from && (source || 'commit') === 'commit') {
      const asked = call('pathCommits', { path, limit: MOST_COMMITS, ...moments })
      const further = (total: number): string => (total < MOST_COMMITS ? '' : '. Set As of for older ones')
      showReply(asked, wanted, (total) => `${counted(total, 'commit')}, newest first${further(total)}`)
    } else {
      answers = []
      choose(wanted)
      element.classList.toggle('detail-only', Boolean(wanted))
      if (wanted) reveal()
      load(list, call('status', {}), welcome)
    }
  }

  function showReply(
    asked: Promise<Reply>,
    wanted: string | undefined,
    heading: (total: number) => string,
  ): void {
    const shown = load(list, asked, (reply) => {
      if (signal.aborted) return undefined
      answers = reply.answers
      choose((answers.find(({ id }) => id === wanted) ?? answers[0])?.id)
      return [
        replyNotes(reply),
        answers.length > 0
          ? h('h2', { class: 'group', role: 'status' }, heading(answers.length))
          : miss(reply),
        answers.map((answer) => item(answer.id, answerRow(answer, answers, match))),
      ]
    })
    shown.then(() => {
      // A question that failed has no answer to stand beside it.
      if (!signal.aborted && !list.ariaBusy && !list.querySelector('.item')) choose(undefined)
      list.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' })
    })
  }

  function miss({ status, message = '' }: Reply): Child {
    const [title = ''] = message.split(/\.(?:\s|$)/, 1)
    const advice = Object.values(narrowing.chosen()).some(Boolean)
      ? 'Widen the source, the path or the dates.'
      : 'Try the words that a commit or the code would use.'
    const others = whereabouts().others.length > 0 ? ' Or choose whom to ask.' : ''
    return status !== 'unreachable' && empty('search', title, advice + others)
  }

  async function showDetail(ref: string | undefined): Promise<void> {
    element.classList.toggle('list-only', !ref)
    if (!ref) return
    const found = { listed: listed(), among: answers, match, from: narrowing.chosen().from || undefined }
    await load(detail, fetchAnswer(ref, found.from), (reply) => answerDetail(reply, found, () => search()))
    scrollToQuote()
  }

  /** Brings into sight the words that the list shows. */
  function scrollToQuote(): void {
    const answer = listed()
    const [first] = answer && isCode(answer) ? bestLines(answer, match) : []
    const quote = [`[data-line="${first?.number}"]`, '.hit mark', '.found mark', '.around + .found']
      .map((selector) => detail.querySelector(selector))
      .find(Boolean)
    quote?.scrollIntoView({ block: quote.matches('.found') ? 'nearest' : 'center' })
  }

  // In a narrow window the detail is hidden until its row is pressed, and what is hidden cannot scroll.
  list.onclick = scrollToQuote
  search(params.id)
  return element
}

function welcome(status: Status): Child {
  const { workspace, repos } = whereabouts()
  const together = repos.length > 1 ? ` The other repos of ${workspace} are searched too.` : ''
  return empty(
    'search',
    `Ask about ${status.repo}`,
    `Ask why something changed, or where it is defined. Each answer is quoted word for word, with its source.${together}`,
    sourceFigures(status),
    status.counts.session === 0 && h('p', {}, prose('Run `knos point` to read agent sessions too.')),
  )
}
