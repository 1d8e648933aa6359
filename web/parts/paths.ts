import { grouped } from '../../src/text/phrases'
import { type Child, h } from '../dom'
import { linkTo } from '../route'
import { inRepo } from '../whereabouts'

const MOST_SHOWN = 8

/** A list that was opened stays so when its view is drawn again. */
const opened = new Set<string>()

/** Returns paths as links to their places on the map, of this repo unless another is named. */
export function pathLinks(paths: readonly string[], repo?: string): Child {
  const chip = (path: string): HTMLElement =>
    // A path outside the repo is not on the map.
    path.startsWith('/')
      ? h('span', { class: 'chip', tabIndex: -1 }, path)
      : h('a', { class: 'chip', href: inRepo(repo, linkTo('map', { path })) }, path)
  const key = paths.join('\n')
  const shown = opened.has(key) ? paths.length : MOST_SHOWN
  const onclick = (): void => {
    const rest = paths.slice(shown).map(chip)
    opened.add(key)
    more.replaceWith(...rest)
    rest[0]?.focus()
  }
  const more = h(
    'button',
    { type: 'button', class: 'chip more', onclick },
    `and ${grouped(paths.length - shown)} more`,
  )
  return (
    paths.length > 0 &&
    h('div', { class: 'chips' }, paths.slice(0, shown).map(chip), paths.length > shown && more)
  )
}
