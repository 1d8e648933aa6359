import type { Archived } from '../../../src/actions/facts/list-archived'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button, searchBox, segments, showMore } from '../../parts/controls'
import { icon } from '../../parts/icon'
import { count } from '../../parts/layout'
import { split } from '../../parts/split'
import { empty, load, prose, warning } from '../../parts/states'
import { toastFailure } from '../../parts/toast'
import { keepParams, type View } from '../../route'
import { archivedDetail, archivedRow } from './archived'
import { factDetail } from './detail'
import { factDialog } from './fact-dialog'
import { CURRENT, LENSES } from './lenses'
import { type FromTeams, type Listed, withTeammates } from './listed'
import { byline } from './parts'

/** A row of the list. Archived commits, code and turns are listed after the facts, since they are restored here too. */
type Entry = { id: string; topic: string; words: string } & (
  | { fact: Listed }
  | { fact?: never; other: Archived }
)

const LISTED_AT_FIRST = 300

export const factsView: View = async (params, signal) => {
  let own: Listed[] = []
  let archived: Archived[] = []
  let teams: FromTeams = { facts: [], disputed: {}, unanswered: [] }
  let asking: Promise<FromTeams> | undefined
  let entries: Entry[] = []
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
    const [listed, shelved] = await Promise.all([call('listFacts', { all: true }), call('listArchived', {})])
    own = listed.facts
    archived = shelved.archived
    gather()
    // A hub may be slow, so it is waited for only if nothing here has the id.
    const heard = askTeams().catch(toastFailure)
    if (id && id === params.id && !entries.some((each) => each.id === id)) await heard
    follow(id)
  }

  /** Shows an entry, under another lens if it is not under this one. */
  function follow(id: string | undefined): void {
    const entry = entries.find((each) => each.id === id)
    if (entry && !isUnder(lens, entry)) lens = isUnder('', entry) ? '' : 'archived'
    if (entry && !hasWords(entry, input.value)) input.value = ''
    render(id)
  }

  async function askTeams(): Promise<void> {
    const asked = call('listTeammatesFacts', {})
    asking = asked
    const latest = await asked
    if (asking !== asked || JSON.stringify(latest) === JSON.stringify(teams)) return
    teams = latest
    gather()
    if (element.isConnected) follow(chosen())
  }

  function gather(): void {
    entries = [...withTeammates(own, teams).map(factEntry), ...archived.map(archivedEntry)]
  }

  function render(wanted: string | undefined = chosen()): void {
    if (signal.aborted) return
    keepParams({ lens })
    const matching = entries.filter((entry) => hasWords(entry, input.value))
    const under = (name: string): Entry[] => matching.filter((entry) => isUnder(name, entry))
    const shown = under(lens)
    const choices = Object.entries(LENSES)
      .filter(([value]) => value !== 'team' || lens === value || teams.facts.length > 0)
      .map(([value, { label }]) => ({ value, label: [label, count(under(value).length)] }))
    const onLens = (value: string): void => {
      lens = value
      render()
    }
    fill(tabs, segments('Lens', choices, lens, onLens))
    choose((shown.find(({ id }) => id === wanted) ?? shown[0])?.id)
    const nothing = input.value
      ? empty('search', 'No fact here has those words', 'Try fewer words, or another lens.')
      : empty('facts', ...(LENSES[lens] ?? CURRENT).whenNone)
    const gaps = teams.unanswered.map(({ team, message, hint }) =>
      warning(h('b', {}, `${team}'s facts are missing`), h('p', {}, prose(`${message} ${hint}`))),
    )
    fill(list, gaps, shown.length > 0 ? outline(shown) : nothing)
  }

  function outline(shown: readonly Entry[]): Child {
    const row = (entry: Entry, index: number): Child => [
      entry.topic.toLowerCase() !== shown[index - 1]?.topic.toLowerCase() &&
        h('h2', { class: 'group topic' }, entry.topic),
      item(
        entry.id,
        entry.fact
          ? [h('span', { class: 'excerpt' }, entry.fact.text), byline(entry.fact)]
          : archivedRow(entry.other),
      ),
    ]
    const more = shown.length - LISTED_AT_FIRST
    const rest = (): Child =>
      shown.slice(LISTED_AT_FIRST).map((entry, index) => row(entry, index + LISTED_AT_FIRST))
    return [shown.slice(0, LISTED_AT_FIRST).map(row), more > 0 && showMore(more, rest)]
  }

  function showDetail(id: string | undefined): void {
    const entry = entries.find((each) => each.id === id)
    element.classList.toggle('list-only', !entry)
    if (entry) load(detail, detailOf(entry), (content) => content)
  }

  async function detailOf(entry: Entry): Promise<Child> {
    if (!entry.fact) return archivedDetail(entry.other, reload)
    const { versions } = entry.fact.team ? { versions: [] } : await call('factTimeline', { ref: entry.id })
    return factDetail(
      { listed: entry.fact, all: entries.flatMap(({ fact }) => fact ?? []), versions },
      reload,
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

function factEntry(fact: Listed): Entry {
  const { id, text, topic, kind, author, key, team, paths } = fact
  return { id, topic, words: [text, topic, kind, author, key, team, ...paths].join(' '), fact }
}

function archivedEntry(other: Archived): Entry {
  const { id, text, source, paths } = other.answer
  return { id, topic: 'Commits, code and turns', words: [text, source.label, ...paths].join(' '), other }
}

function isUnder(lens: string, { fact }: Entry): boolean {
  return fact ? (LENSES[lens] ?? CURRENT).shows(fact) : lens === 'archived'
}

function hasWords({ words }: Entry, typed: string): boolean {
  const all = words.toLowerCase()
  return typed
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word))
}
