import type { ElementDefinition, Position } from 'cytoscape'
import { printableLine } from '../../../src/text/printable'
import type { Scene, Spot } from './scene'
import type { Place } from './tree'

/** Returns how wide a name is drawn. */
type Measure = (label: string) => number

/** Up to this many names fit around the wheel without being turned. */
const MOST_LEVEL = 18
const NAME_CHARACTERS = 22
/** From a node's edge to its name. */
const GAP = 6
/** How far an import's curve is drawn towards the hub. */
const BEND = 0.75

export const placeId = ({ path }: Place): string => `place:${path}`

/** Returns a scene as the graph library takes it. */
export function elementsOf({ radius, places, facts, imports }: Scene, widthOf: Measure): ElementDefinition[] {
  const positions = new Map(places.map((spot) => [spot.place, positionOf(spot, radius)]))
  const edge = (classes: string, source: string, to: Place, data: object = {}): ElementDefinition => ({
    classes,
    data: { source, target: placeId(to), ...data },
  })
  return [
    ...places.map((spot) => ({
      ...placeNode(spot, places.length > MOST_LEVEL, widthOf),
      position: positionOf(spot, radius),
    })),
    ...facts.map((spot) => ({
      classes: 'fact',
      position: positionOf(spot, radius),
      data: { id: `fact:${spot.fact.id}`, fact: spot.fact },
    })),
    ...places.flatMap(({ place, reach }) =>
      reach > 0 && place.parent ? edge('holds', placeId(place.parent), place) : [],
    ),
    ...imports.map(({ from, to, count }) =>
      edge('imports', placeId(from), to, {
        width: Math.min(3.5, 1 + Math.log2(count) / 2),
        bend: bendBetween(radius, positions.get(from), positions.get(to)),
      }),
    ),
    ...facts.flatMap(({ fact, on }) => on.map((place) => edge('rests', `fact:${fact.id}`, place))),
  ]
}

function placeNode(spot: Scene['places'][number], isCrowded: boolean, widthOf: Measure): ElementDefinition {
  const { place, angle, reach } = spot
  const size = reach === 0 ? 20 : place.isFolder ? Math.min(20, 9 + 1.3 * Math.log2(place.size)) : 8
  const label = printableLine(place.name, NAME_CHARACTERS) + (place.isFolder && place.parent ? '/' : '')
  const [x, y] = [Math.cos(angle), Math.sin(angle)]
  const beside = size / 2 + GAP + widthOf(label) / 2
  // On a crowded rim a name points outwards, turned over on the left so that it stays upright.
  const offset = isCrowded
    ? { turn: x < 0 ? angle - Math.PI : angle, labelX: x * beside, labelY: y * beside }
    : {
        turn: 0,
        labelX: Math.abs(x) < 0.1 ? 0 : Math.sign(x) * beside,
        labelY: Math.abs(x) < 0.1 ? y * 18 : 0,
      }
  return {
    classes: `${place.isFolder ? 'folder' : 'file'} ${reach === 1 ? 'rim' : 'inner'}${place.isPrivate ? ' private' : ''}`,
    data: { id: placeId(place), path: place.path, size, label, ...offset },
  }
}

function positionOf({ angle, reach }: Spot, radius: number): Position {
  return { x: Math.cos(angle) * reach * radius, y: Math.sin(angle) * reach * radius }
}

/** Returns the signed distance from the straight line to the curve's control point. */
function bendBetween(radius: number, from: Position = { x: 0, y: 0 }, to: Position = from): number {
  const length = Math.hypot(to.x - from.x, to.y - from.y)
  const toHub = (from.x * to.y - from.y * to.x) / length
  return toHub * BEND * Math.min(1, length / radius + 0.1)
}
