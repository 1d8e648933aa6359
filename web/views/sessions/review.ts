import type { Fact } from '../../../src/facts/record'
import type { Answer } from '../../../src/reply'
import { call, type Result } from '../../api'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { icon } from '../../parts/icon'
import { section, terms } from '../../parts/layout'
import { pathLinks } from '../../parts/paths'
import { time } from '../../parts/time'
import { toast } from '../../parts/toast'
import { linkTo } from '../../route'
import { readersLine } from '../facts/audience'
import { evidenceSection } from '../facts/detail'
import type { Reload } from '../facts/listed'
import { byline, factHead, quote } from '../facts/parts'
import { archive } from '../facts/shelve'
import type { Entry } from './entry'

type Suggestion = Result<'suggestFacts'>['suggestions'][number]

/** Returns all that waits for the person's word: suggestions, then the facts that a model or an agent wrote. */
export async function reviewEntries(reload: Reload): Promise<Entry[]> {
  const [{ suggestions }, { facts }] = await Promise.all([
    call('suggestFacts', {}),
    call('listFacts', { unapproved: true }),
  ])
  // The rest can reach no teammate, or have been ruled on.
  const waiting = facts
    .filter((fact) => !(fact.personal || fact.workspace || fact.private || fact.withheld))
    .sort((a, b) => Number(!a.distilled) - Number(!b.distilled) || b.at.localeCompare(a.at))
  return [
    ...suggestions.map((each) => suggestionEntry(each, reload)),
    ...waiting.map((fact) => factEntry(fact, reload)),
  ]
}

function suggestionEntry({ id, kind, title, text, at, author, sources }: Suggestion, reload: Reload): Entry {
  const line = (): HTMLElement =>
    h(
      'span',
      { class: 'citation kind-session' },
      icon('session'),
      h('b', {}, kind),
      h('span', { class: 'by' }, author),
      time(at),
    )
  const keep = async (): Promise<void> => {
    const { kept } = await call('settleSuggestions', { keep: [id] })
    toast(
      kept[0]?.fact
        ? 'Kept, as a constraint. Teammates get it once you approve it in Facts.'
        : 'Done. The fact is retired.',
    )
    await reload(id)
  }
  const dismiss = async (): Promise<void> => {
    await call('settleSuggestions', { dismiss: [id] })
    toast('Dismissed. It will not be suggested again.')
    await reload(id)
  }
  // An id means nothing to a reader, so a fact that it names is given by its words.
  const words = sources.reduce(
    (said, answer) => (answer.source.kind === 'fact' ? said.split(answer.id).join(`“${answer.text}”`) : said),
    text,
  )
  return {
    id,
    group: 'Suggested',
    row: [h('span', { class: 'excerpt' }, words), line()],
    detail: async () => [
      h('header', { class: 'detail-head' }, line(), h('p', { class: 'statement' }, words)),
      verdicts(id, [kind === 'order' ? 'Keep' : 'Keep, and retire the fact', keep], ['Dismiss', dismiss]),
      h('p', { class: 'soft' }, title),
      quotes(sources, text),
    ],
  }
}

function factEntry(fact: Fact, reload: Reload): Entry {
  const { id, text, paths } = fact
  const rule = (revoke: boolean) => async (): Promise<void> => {
    await call('approveFacts', { ids: [id], revoke })
    toast(revoke ? 'Kept for you and your agents. No share shows it.' : 'Approved for teammates.')
    await reload(id)
  }
  return {
    id,
    group: fact.distilled ? 'Distilled' : 'Written by agents',
    row: [h('span', { class: 'excerpt' }, text), byline(fact)],
    async detail(): Promise<Child> {
      const { versions } = await call('factTimeline', { ref: id })
      const version = versions.find((each) => each.id === id) ?? fact
      const cited = await citedPassages(version)
      return [
        factHead(version),
        verdicts(
          id,
          ['Approve', rule(false)],
          ['Keep from teammates', rule(true)],
          ['Archive', () => archive(id, reload)],
        ),
        terms([
          ['Rests on', pathLinks(paths)],
          ['Teammates', readersLine(version)],
        ]),
        quotes(cited, text),
        cited.length < version.evidence.length || cited.length === 0 ? evidenceSection(version) : undefined,
        h('a', { href: linkTo('facts', { id }) }, 'Open in Facts'),
      ]
    },
  }
}

/** Returns the turns, commits and facts that a fact cites. Code is linked to instead. */
async function citedPassages({ evidence }: Fact): Promise<Answer[]> {
  const quotable = evidence.filter(({ kind }) => kind === 'session' || kind === 'commit' || kind === 'fact')
  const replies = await Promise.all(quotable.map(({ ref }) => call('show', { ref })))
  return replies.flatMap(({ answers }) => answers.slice(0, 1))
}

/** The next entry's buttons appear in the same place, so the second click of a double click counts for nothing. */
function verdicts(id: string, ...all: [label: string, work: () => Promise<void>][]): HTMLElement {
  const row = h(
    'div',
    { class: 'actions' },
    all.map(([label, work], at) => button(label, work, { class: at === 0 ? 'primary' : '' })),
    h('code', { class: 'id' }, id),
  )
  row.addEventListener('click', (event) => event.detail > 1 && event.stopPropagation(), { capture: true })
  return row
}

function quotes(answers: readonly Answer[], words: string): Child {
  return (
    answers.length > 0 &&
    section(
      'Quoted from',
      undefined,
      h(
        'div',
        { class: 'stack' },
        answers.map((answer) => quote(answer, words)),
      ),
    )
  )
}
