import { grouped, oneLine } from '../../../src/text/phrases'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button, form, searchBox } from '../../parts/controls'
import { type IconName, icon } from '../../parts/icon'
import { empty } from '../../parts/states'
import { keepParams, linkTo, type View } from '../../route'
import { createGraph } from './graph'
import { foundPanel, missingPanel, placePanel } from './panel'
import { MOST_ON_RIM, sceneOf } from './scene'
import { buildTree, lineage, type Place } from './tree'

const LEGEND = ['folder', 'file', 'private', 'fact', 'import']
const NARROW_PIXELS = 600
const ZOOM_STEP = 1.3

export const mapView: View = async (params, signal) => {
  const tree = buildTree(await call('map', {}))
  if (signal.aborted) return undefined
  if (tree.root.size === 0)
    return empty('map', 'No files to draw', 'Add a text file to the repo, then come back.')

  const room = innerWidth < NARROW_PIXELS ? MOST_ON_RIM / 2 : MOST_ON_RIM
  let current = tree.root
  let hub = tree.root
  const wanted = params.path?.replace(/\/+$/, '') || '.'
  let missing = tree.places.has(wanted) ? undefined : wanted
  const crumbs = h('nav', { class: 'crumbs', 'aria-label': 'Folder' })
  const canvas = h('div', { class: 'canvas', role: 'img' })
  const caption = h('p', { class: 'caption' })
  const panel = h('div', { class: 'list', tabIndex: -1 })
  const { box, input } = searchBox('Find a file or folder')
  const graph = createGraph(
    canvas,
    {
      onPlace: (path) => go(path === hub.path ? (hub.parent ?? hub) : tree.nearest(path), true),
      onFact: ({ id }) => location.assign(linkTo('facts', { id })),
      onBackground: () => current !== hub && go(hub),
      onHover: (text) => fill(caption, oneLine(text, 160)),
    },
    signal,
  )

  /** A file that was picked on the wheel stays on that wheel; any other is shown in its own folder. */
  function show(place: Place, onThisWheel: boolean = false): void {
    current = place
    if (place.isFolder) hub = place
    else if (!onThisWheel) hub = place.parent ?? hub
    const scene = sceneOf(tree, hub, place, room)
    graph.draw(scene, place.isFolder ? undefined : place)
    canvas.ariaLabel = `A graph of ${hub.name}. The list beside it holds the same.`
    fill(
      crumbs,
      lineage(hub)
        .reverse()
        .map((folder) => button(folder.name, () => go(folder), { class: 'quiet', 'data-key': folder.path })),
      scene.leftOut > 0 &&
        h('small', {}, `${room} of ${grouped(hub.children.length)} drawn, the best connected`),
    )
    input.value = ''
    fillPanel()
  }

  function go(place: Place, onThisWheel?: boolean): void {
    keepParams({ path: place.parent && place.path }, 'pushState')
    missing = undefined
    show(place, onThisWheel)
    if (!crumbs.contains(document.activeElement)) panel.focus({ preventScroll: true })
  }

  function fillPanel(): void {
    const typed = input.value.trim()
    const own = (): Child => (missing ? missingPanel(missing, current, go) : placePanel(current, go))
    fill(panel, typed ? foundPanel(tree.places.values(), typed, go) : own()).scrollTop = 0
  }

  const tool = (name: IconName, label: string, key: string, work: () => void): HTMLElement =>
    button(icon(name), work, {
      class: 'quiet',
      'aria-label': label,
      'aria-keyshortcuts': key,
      'data-repeats': true,
    })
  const tools = [
    tool('minus', 'Zoom out', '-', () => graph.zoom(1 / ZOOM_STEP)),
    tool('plus', 'Zoom in', '+', () => graph.zoom(ZOOM_STEP)),
    tool('fit', 'Fit', '=', graph.fit),
  ]
  const legend = h(
    'ul',
    { class: 'legend' },
    LEGEND.map((name) => h('li', { class: `is-${name}` }, name)),
  )
  input.oninput = fillPanel
  show(tree.nearest(wanted))
  return h(
    'div',
    { class: 'map' },
    h('div', { class: 'stage' }, h('header', {}, crumbs, tools), canvas, h('footer', {}, caption, legend)),
    h(
      'aside',
      {},
      form('toolbar', () => input.value && panel.querySelector<HTMLElement>('.item')?.click(), box),
      panel,
    ),
  )
}
