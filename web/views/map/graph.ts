import cytoscape, { type NodeSingular, type StylesheetJson } from 'cytoscape'
import { colour, onThemeChange } from '../../theme'
import { elementsOf, placeId } from './elements'
import type { Scene } from './scene'
import type { MapFact, Place } from './tree'

export type GraphEvents = {
  onPlace: (path: string) => void
  onFact: (fact: MapFact) => void
  onBackground: () => void
  /** The path or the fact's text under the pointer, or nothing. */
  onHover: (text: string) => void
}

export type Graph = {
  draw: (scene: Scene, chosen: Place | undefined) => void
  zoom: (by: number) => void
  fit: () => void
}

const FONT_FAMILY = getComputedStyle(document.body).fontFamily.replaceAll('"', '')
const FONT_SIZE = 13
const PADDING = 12
/** A small folder is not blown up to fill the window. */
const LARGEST_FIT = 1.15

/** Returns a graph drawn in `container`, which lasts until `signal` aborts. */
export function createGraph(container: HTMLElement, events: GraphEvents, signal: AbortSignal): Graph {
  const cy = cytoscape({
    container,
    style: style(),
    layout: { name: 'preset' },
    pixelRatio: Math.max(2, devicePixelRatio),
    minZoom: 0.2,
    maxZoom: 4,
    autoungrabify: true,
    autounselectify: true,
    boxSelectionEnabled: false,
  })
  const fit = (): void => {
    cy.resize().fit(undefined, PADDING)
    if (cy.zoom() > LARGEST_FIT) cy.zoom(LARGEST_FIT).center()
  }
  const spotlight = (node: cytoscape.Collection = cy.$('.chosen')): void => {
    cy.batch(() => {
      cy.elements().removeClass('lit dim')
      if (node.empty()) return
      cy.elements().not(node.closedNeighborhood().addClass('lit')).addClass('dim')
    })
  }

  cy.on('tap', ({ target }) => {
    if (target === cy) events.onBackground()
    else if (target.data('fact')) events.onFact(target.data('fact'))
    else events.onPlace(target.data('path'))
  })
  cy.on('mouseover mouseout', 'node', ({ type, target }) => {
    const isOver = type === 'mouseover'
    container.classList.toggle('pointing', isOver)
    spotlight(isOver ? target : undefined)
    events.onHover(isOver ? (target.data('fact')?.text ?? target.data('path')) : '')
  })
  const sizes = new ResizeObserver(fit)
  sizes.observe(container)
  onThemeChange(() => cy.style(style()), signal)
  signal.addEventListener('abort', () => {
    sizes.disconnect()
    cy.destroy()
  })

  return {
    fit,
    zoom: (by) =>
      cy.zoom({ level: cy.zoom() * by, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } }),
    draw(scene, chosen): void {
      cy.elements().remove()
      cy.add(elementsOf(scene, widthOf))
      if (chosen) cy.getElementById(placeId(chosen)).addClass('chosen')
      spotlight()
      fit()
    },
  }
}

const ruler = document.createElement('canvas').getContext('2d')

function widthOf(label: string): number {
  if (!ruler) return 0
  ruler.font = `500 ${FONT_SIZE}px ${FONT_FAMILY}`
  return ruler.measureText(label).width
}

function style(): StylesheetJson {
  const data =
    (name: string) =>
    (node: NodeSingular): number =>
      node.data(name)
  const [ink, soft, faint, accent, fact, link] = ['ink', 'soft', 'faint', 'accent', 'fact', 'file'].map(
    colour,
  )
  const font = { 'font-family': FONT_FAMILY, 'font-size': FONT_SIZE, 'font-weight': 500 }
  return [
    { selector: 'core', style: { 'active-bg-opacity': 0 } as cytoscape.Css.Core },
    {
      selector: 'node',
      style: { ...font, color: soft, 'background-color': faint, 'overlay-opacity': 0, 'text-events': 'yes' },
    },
    {
      selector: '.file, .folder',
      style: { label: 'data(label)', width: 'data(size)', height: 'data(size)' },
    },
    { selector: '.folder', style: { color: ink, 'background-color': soft } },
    {
      selector: '.rim',
      style: {
        'text-valign': 'center',
        'text-rotation': data('turn'),
        'text-margin-x': data('labelX'),
        'text-margin-y': data('labelY'),
      },
    },
    {
      selector: '.inner',
      style: {
        'background-color': colour('surface'),
        'border-width': 2,
        'border-color': soft,
        'text-valign': 'bottom',
        'text-margin-y': 4,
        'text-outline-width': 3,
        'text-outline-color': colour('surface'),
      },
    },
    { selector: '.private', style: { shape: 'rectangle', 'background-color': colour('warn') } },
    { selector: '.fact', style: { shape: 'diamond', width: 15, height: 15, 'background-color': fact } },
    { selector: 'edge', style: { width: 1, events: 'no', 'line-color': colour('line') } },
    { selector: '.rests', style: { width: 1.5, 'line-color': fact, opacity: 0.55 } },
    {
      selector: '.imports',
      style: {
        'curve-style': 'unbundled-bezier',
        'control-point-distances': 'data(bend)',
        'edge-distances': 'node-position',
        width: 'data(width)',
        'line-color': link,
        'target-arrow-color': link,
        opacity: 0.3,
      },
    },
    {
      selector: '.imports.lit',
      style: { opacity: 0.9, 'target-arrow-shape': 'triangle', 'arrow-scale': 0.7 },
    },
    { selector: '.holds.lit', style: { 'line-color': faint } },
    { selector: 'node.lit', style: { color: ink } },
    { selector: 'node.dim', style: { opacity: 0.6 } },
    { selector: '.imports.dim, .rests.dim', style: { opacity: 0.1 } },
    { selector: '.chosen', style: { color: accent, 'background-color': accent } },
  ]
}
