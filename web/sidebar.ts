import { call } from './api'
import { h } from './dom'
import { showKeys } from './keys'
import { icon } from './parts/icon'
import { linkTo } from './route'
import { restoreTheme, switchTheme } from './theme'
import { VIEWS, type ViewEntry } from './views/index'

/** Returns the bar that leads to each view, and a way to mark the current one. */
export function sidebar(): { element: HTMLElement; markCurrent: (view: ViewEntry) => void } {
  restoreTheme()
  const repo = h('span', { class: 'repo' })
  const links = VIEWS.map(({ name, title }, index) =>
    h(
      'a',
      { href: linkTo(name), 'aria-label': title, 'aria-keyshortcuts': String(index + 1) },
      icon(name),
      h('span', {}, title),
      h('kbd', {}, String(index + 1)),
    ),
  )
  // A failure needs no word here: the view's own call meets it too.
  const name = call('status', {}).then(
    (status) => status.repo,
    () => '',
  )
  name.then((text) => repo.append(text))

  const element = h(
    'header',
    { class: 'sidebar' },
    h('div', { class: 'brand' }, h('img', { src: 'icon.svg', alt: '' }), h('b', {}, 'knos'), repo),
    h('nav', { 'aria-label': 'Views' }, links),
    h(
      'div',
      { class: 'tools' },
      h('button', { onclick: switchTheme, 'aria-label': 'Theme' }, icon('theme'), h('span', {}, 'Theme')),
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
    name.then((text) => {
      document.title = [view.title, text, 'knos'].filter(Boolean).join(' · ')
    })
  }
  return { element, markCurrent }
}
