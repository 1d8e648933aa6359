import { type Child, fill, h } from './dom'
import { listenForKeys } from './keys'
import { problem } from './parts/states'
import { keepTimesCurrent } from './parts/time'
import { currentRoute } from './route'
import { sidebar } from './sidebar'
import { VIEWS } from './views/index'

const main = h('main', { tabIndex: -1 })
const { element, markCurrent } = sidebar()
let visit = new AbortController()

async function showRoute(): Promise<void> {
  visit.abort()
  visit = new AbortController()
  const { signal } = visit
  const { name, params } = currentRoute()
  const view = VIEWS.find((each) => each.name === name) ?? VIEWS[0]
  if (view.name !== name) history.replaceState(null, '', `#${view.name}`)
  markCurrent(view)
  const content = await (async (): Promise<Child> => view.build(params, signal))().catch(problem)
  if (signal.aborted) return
  fill(main, content)
  main.ariaLabel = view.title
  ;(main.querySelector<HTMLElement>('[data-first]') ?? main).focus()
}

document.body.append(element, main)
addEventListener('hashchange', showRoute)
listenForKeys(main)
keepTimesCurrent()
showRoute()
