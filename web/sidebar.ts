import { h } from './dom'
import { showKeys } from './keys'
import { select } from './parts/controls'
import { icon } from './parts/icon'
import { currentRoute, linkTo } from './route'
import { switchTheme } from './theme'
import { VIEWS, type ViewEntry } from './views/index'
import { inRepo, whereabouts } from './whereabouts'

/** Returns the bar that leads to each view, and a way to mark the current one. */
export function sidebar(): { element: HTMLElement; markCurrent: (view: ViewEntry) => void } {
  const { repo, workspace, repos } = whereabouts()
  const hasChoice = repos.length > 1
  const links = VIEWS.map(({ name, title }, index) =>
    h(
      'a',
      { href: linkTo(name), 'aria-label': title, 'aria-keyshortcuts': String(index + 1) },
      icon(name),
      h('span', {}, title),
      h('kbd', {}, String(index + 1)),
    ),
  )
  const element = h(
    'header',
    { class: 'sidebar' },
    h(
      'div',
      { class: 'brand' },
      h('img', { src: 'icon.svg', alt: '' }),
      h('b', {}, 'knos'),
      h('span', { class: 'repo' }, hasChoice ? workspace : repo),
    ),
    hasChoice && repoChoice(repos, repo),
    h('nav', { 'aria-label': 'Views' }, links),
    h(
      'div',
      { class: 'tools' },
      h(
        'button',
        { onclick: switchTheme, 'aria-label': 'Theme', 'data-repeats': true },
        icon('theme'),
        h('span', {}, 'Theme'),
      ),
      h(
        'button',
        { class: 'wide-only', onclick: showKeys, 'aria-label': 'Keys' },
        icon('keys'),
        h('span', {}, 'Keys'),
        h('kbd', {}, '?'),
      ),
    ),
  )
  const markCurrent = (view: ViewEntry): void => {
    for (const [index, link] of links.entries()) link.ariaCurrent = VIEWS[index] === view ? 'page' : null
    document.title = [view.title, repo, 'knos'].filter(Boolean).join(' · ')
  }
  return { element, markCurrent }
}

/** The view stays, and so does a question. Its other settings name things of the repo that is left. */
function repoChoice(repos: readonly string[], current: string): HTMLElement {
  const choice = select(Object.fromEntries(repos.map((name) => [name, name])), current)
  const onchange = (): void => {
    const { name, params } = currentRoute()
    location.assign(inRepo(choice.value, linkTo(name, { q: params.q })))
    // Going back brings this page as it was left.
    choice.value = current
  }
  return Object.assign(choice, { ariaLabel: 'Repo', onchange })
}
