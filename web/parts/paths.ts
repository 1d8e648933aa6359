import { type Child, h } from '../dom'
import { linkTo } from '../route'

const MOST_SHOWN = 8

/** Returns paths as links to their places on the map. */
export function pathLinks(paths: readonly string[]): Child {
  const more = paths.length - MOST_SHOWN
  const links = paths.slice(0, MOST_SHOWN).map((path) =>
    // A path outside the repo is not on the map.
    path.startsWith('/')
      ? h('span', { class: 'chip' }, path)
      : h('a', { class: 'chip', href: linkTo('map', { path }) }, path),
  )
  return (
    links.length > 0 && h('div', { class: 'chips' }, links, more > 0 && h('small', {}, `and ${more} more`))
  )
}
