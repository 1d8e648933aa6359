import type { Css, NodeSingular, StylesheetJson } from 'cytoscape'
import { colour } from '../../theme'

const FONT_FAMILY = getComputedStyle(document.body).fontFamily.replaceAll('"', '')
const FONT_SIZE = 13

const ruler = document.createElement('canvas').getContext('2d')

/** Returns how wide a name is drawn, in pixels. */
export function widthOf(label: string): number {
  if (!ruler) return 0
  ruler.font = `500 ${FONT_SIZE}px ${FONT_FAMILY}`
  return ruler.measureText(label).width
}

/** Returns the graph's style sheet, in the colours of the present theme. */
export function style(): StylesheetJson {
  const data =
    (name: string) =>
    (node: NodeSingular): number =>
      node.data(name)
  const [ink, soft, faint, accent, fact, link] = ['ink', 'soft', 'faint', 'accent', 'fact', 'file'].map(
    colour,
  )
  const font = { 'font-family': FONT_FAMILY, 'font-size': FONT_SIZE, 'font-weight': 500 }
  return [
    { selector: 'core', style: { 'active-bg-opacity': 0 } as Css.Core },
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
