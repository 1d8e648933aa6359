import { counted } from '../../../src/text/phrases'
import { type Child, h } from '../../dom'
import { showMore } from '../../parts/controls'
import { icon } from '../../parts/icon'
import { badge, count } from '../../parts/layout'
import { none, warning } from '../../parts/states'
import { linkTo } from '../../route'
import type { MapFact, Place } from './tree'

type Go = (place: Place) => void

const MOST_LISTED = 200
/** Any more would push a folder's entries out of sight. */
const FACTS_AT_FIRST = 4

/** Returns all that the graph shows of a place, and what it has no room for, as lists that the keyboard reaches. */
export function placePanel(place: Place, go: Go): Child {
  const { path, name, isFolder, isPrivate, size, facts, children, imports, importedBy } = place
  return [
    h(
      'header',
      { class: 'place' },
      h('h1', {}, icon(isFolder ? 'folder' : 'file'), name),
      h(
        'p',
        { class: 'soft' },
        isFolder ? counted(size, 'file') : path,
        ' ',
        isPrivate && badge('private', 'warn'),
      ),
      h(
        'div',
        { class: 'actions' },
        isFolder
          ? link('Share…', linkTo('sharing', { share: path }))
          : link('Read', linkTo('search', { id: path })),
        commitsLink(path),
        link('Add a fact…', linkTo('facts', { add: path })),
      ),
    ),
    factGroup([...facts]) ||
      none('No fact rests here yet. Add one, or have an agent `remember` it with this path.'),
    group('Holds', children, (child) => placeRow(child, child.name, go)),
    group('Imports', imports, (other) => placeRow(other, other.path, go)),
    group('Imported by', importedBy, (other) => placeRow(other, other.path, go)),
  ]
}

/** Returns what is left of a path that a commit or fact names, and the map lacks. `folder` is the nearest that it has. */
export function missingPanel(path: string, folder: Place, go: Go): Child {
  const isOnIt = (other: string): boolean => `${other}/`.startsWith(`${path}/`)
  return [
    h(
      'header',
      { class: 'place missing' },
      h('h1', {}, icon('file'), path.slice(path.lastIndexOf('/') + 1)),
      h('p', { class: 'soft' }, path),
      h('div', { class: 'actions' }, commitsLink(path)),
    ),
    warning(
      h('b', {}, 'Not on the map'),
      h('p', {}, 'It was deleted or moved, is on another branch, or is not a file that knos reads.'),
    ),
    factGroup([...folder.facts].filter(({ paths }) => paths.some(isOnIt))),
    h('h2', { class: 'group' }, 'Nearest folder'),
    placeRow(folder, folder.parent ? folder.path : folder.name, go),
  ]
}

/** Returns the places whose paths have every word typed, shortest first. */
export function foundPanel(places: Iterable<Place>, typed: string, go: Go): Child {
  const words = typed.toLowerCase().split(/\s+/)
  const found = [...places]
    .filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)))
    .sort((a, b) => a.path.length - b.path.length)
  return (
    group('Found', found, (place) => placeRow(place, place.path, go)) ||
    none('No path has those words. Try fewer.')
  )
}

function link(text: string, href: string): HTMLElement {
  return h('a', { class: 'button', href }, text)
}

function commitsLink(path: string): HTMLElement {
  return link('Commits', linkTo('search', { path, source: 'commit' }))
}

function factGroup(facts: readonly MapFact[]): Child {
  const row = ({ id, text }: MapFact): Child =>
    h(
      'a',
      { class: 'item line', href: linkTo('facts', { id }) },
      icon('fact'),
      h('span', { class: 'excerpt' }, text),
    )
  return group('Facts', facts, row, FACTS_AT_FIRST)
}

function group<Item>(
  title: string,
  items: readonly Item[],
  row: (item: Item) => Child,
  atFirst: number = MOST_LISTED,
): Child {
  const more = items.length - atFirst
  return (
    items.length > 0 && [
      h('h2', { class: 'group' }, title, count(items.length)),
      items.slice(0, atFirst).map(row),
      more > 0 && showMore(more, () => items.slice(atFirst).map(row)),
    ]
  )
}

function placeRow(place: Place, label: string, go: Go): HTMLElement {
  const { isFolder, isPrivate, facts, size } = place
  return h(
    'button',
    { class: 'item line', onclick: () => go(place) },
    icon(isPrivate ? 'lock' : isFolder ? 'folder' : 'file'),
    h('span', { class: 'grow' }, label),
    facts.size > 0 && badge(counted(facts.size, 'fact'), 'accent'),
    isFolder && count(size),
  )
}
