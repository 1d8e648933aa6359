import cytoscape from 'cytoscape'
import { onThemeChange } from '../../theme'
import { elementsOf, placeId } from './elements'
import type { Scene } from './scene'
import { style, widthOf } from './style'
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

  cy.on('tap', ({ target, originalEvent }) => {
    // The first half of a double click may have drawn another folder.
    if (originalEvent.detail > 1) return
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
