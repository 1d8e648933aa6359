import { KnosError } from '../src/errors'
import { call } from './api'
import { type Child, fill, h } from './dom'
import { listenForKeys } from './keys'
import { problem } from './parts/states'
import { keepTimesCurrent } from './parts/time'
import { currentRoute, entry, keepEntry } from './route'
import { sidebar } from './sidebar'
import { ignoreSlips } from './slips'
import { restoreTheme } from './theme'
import { VIEWS, type ViewEntry } from './views/index'
import { learnWhereabouts } from './whereabouts'

const main = h('main', { tabIndex: -1 })
let visit = new AbortController()

async function showRoute(markCurrent: (view: ViewEntry) => void): Promise<void> {
  visit.abort()
  visit = new AbortController()
  const { signal } = visit
  const { name, params } = currentRoute()
  const view = VIEWS.find((each) => each.name === name) ?? VIEWS[0]
  if (view.name !== name) history.replaceState(entry(), '', `#${view.name}`)
  markCurrent(view)
  const content = await (async (): Promise<Child> => view.build(params, signal))().catch(explain)
  if (signal.aborted) return
  fill(main, content)
  main.ariaLabel = view.title
  ;(main.querySelector<HTMLElement>('[data-first]') ?? main).focus()
}

/** A view whose code could not be fetched fails in the browser's words. An operation says why. */
async function explain(thrown: unknown): Promise<Child> {
  if (thrown instanceof KnosError) return problem(thrown)
  return call('whereabouts', {}).then(() => problem(thrown), problem)
}

async function start(): Promise<void> {
  restoreTheme()
  keepEntry({})
  await learnWhereabouts()
  const { element, markCurrent } = sidebar()
  document.body.append(element, main)
  addEventListener('hashchange', () => {
    // Only a link that has just been followed has no state yet.
    if (!history.state) keepEntry({ hasPrevious: true })
    showRoute(markCurrent)
  })
  ignoreSlips()
  listenForKeys(main)
  keepTimesCurrent()
  await showRoute(markCurrent)
}

start()
