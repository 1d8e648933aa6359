import { lineage, type MapFact, type Place, type Tree } from './tree'

/** A place on the wheel: `angle` in radians, clockwise from the right; `reach` from 0, the hub, to 1, the rim. */
export type Spot = { angle: number; reach: number }

export type Scene = {
  radius: number
  places: (Spot & { place: Place })[]
  facts: (Spot & { fact: MapFact; on: Place[] })[]
  /** Between places on the rim. A folder stands for all that is in it. */
  imports: { from: Place; to: Place; count: number }[]
  /** How many of the folder's own entries found no room. */
  leftOut: number
}

/** More names than this cannot be read around one wheel, however large the repo. */
export const MOST_ON_RIM = 64
/** How much of the rim one name takes, and how far apart two facts are at least, in pixels. */
const NAME_PITCH = 24
const FACT_PITCH = 22
const MOST_IMPORTS = 250
const FOLDER_REACH = 0.5
const FACT_REACH = 0.8

/** Returns what to draw for one folder: its entries around it, with as many subfolders opened as fit. */
export function sceneOf(tree: Tree, hub: Place, wanted?: Place, room: number = MOST_ON_RIM): Scene {
  const radius = (room * NAME_PITCH) / (2 * Math.PI)
  const related = new Set(wanted && [...wanted.imports, ...wanted.importedBy])
  const urgency = (place: Place): number => (place === wanted ? 2 : Number(related.has(place)))
  const kept = new Set(
    hub.children.toSorted((a, b) => urgency(b) - urgency(a) || byInterest(a, b)).slice(0, room),
  )
  const entries = hub.children.filter((child) => kept.has(child))
  const opened = foldersToOpen(entries, room - entries.length)
  // Opened folders are spread among the rest, so that their own names have room.
  const rim = spread(
    [...opened],
    entries.filter((entry) => !opened.has(entry)),
  ).flatMap((entry) => (opened.has(entry) ? entry.children : [entry]))

  const spots = new Map<Place, Spot>([[hub, { angle: 0, reach: 0 }]])
  const angleAt = (index: number): number => ((index + 0.5) / rim.length - 0.25) * 2 * Math.PI
  for (const [index, place] of rim.entries()) spots.set(place, { angle: angleAt(index), reach: 1 })
  for (const folder of opened) {
    const middle = rim.findIndex(({ parent }) => parent === folder) + (folder.children.length - 1) / 2
    spots.set(folder, { angle: angleAt(middle), reach: FOLDER_REACH })
  }
  return {
    radius,
    places: [...spots].map(([place, spot]) => ({ place, ...spot })),
    facts: placeFacts(tree, hub, spots, FACT_PITCH / (radius * FACT_REACH)),
    imports: importsAmong(rim, wanted),
    leftOut: hub.children.length - entries.length,
  }
}

function byInterest(a: Place, b: Place): number {
  const links = ({ imports, importedBy }: Place): number => imports.length + importedBy.length
  return b.facts.size - a.facts.size || b.size - a.size || links(b) - links(a)
}

function foldersToOpen(entries: readonly Place[], spare: number): Set<Place> {
  const opened = new Set<Place>()
  let room = spare
  for (const folder of entries.filter(({ children }) => children.length > 1).sort(byInterest)) {
    if (folder.children.length - 1 > room) continue
    opened.add(folder)
    room -= folder.children.length - 1
  }
  return opened
}

function spread(some: readonly Place[], among: readonly Place[]): readonly Place[] {
  const share = among.length / some.length
  const cut = (index: number): number => Math.round(index * share)
  return some.length === 0
    ? among
    : some.flatMap((one, index) => [one, ...among.slice(cut(index), cut(index + 1))])
}

/** Puts the newest facts on an inner ring, each by a place that it rests on, and at least the angle `gap` apart. */
function placeFacts(tree: Tree, hub: Place, spots: ReadonlyMap<Place, Spot>, gap: number): Scene['facts'] {
  const drawnFor = (path: string): Place[] =>
    lineage(tree.nearest(path))
      .filter((each) => spots.has(each))
      .slice(0, 1)
  const facts = [...hub.facts].slice(-Math.floor((1.5 * Math.PI) / gap)).map((fact) => {
    const on = [...new Set(fact.paths.flatMap(drawnFor))]
    const outermost = on.flatMap((place) => spots.get(place) ?? []).sort((a, b) => b.reach - a.reach)[0]
    return { fact, on, angle: outermost?.angle ?? 0, reach: FACT_REACH }
  })
  let taken = -Infinity
  for (const spot of facts.sort((a, b) => a.angle - b.angle)) {
    taken = Math.max(spot.angle, taken + gap)
    spot.angle = taken
  }
  return facts
}

function importsAmong(rim: readonly Place[], wanted?: Place): Scene['imports'] {
  const filesIn = (place: Place): Place[] => (place.isFolder ? place.children.flatMap(filesIn) : [place])
  const holders = new Map(rim.flatMap((place) => filesIn(place).map((file) => [file, place] as const)))
  const imports = rim.flatMap((from) => {
    const counts = new Map<Place, number>()
    for (const imported of filesIn(from).flatMap((file) => file.imports)) {
      const to = holders.get(imported)
      if (to && to !== from) counts.set(to, (counts.get(to) ?? 0) + 1)
    }
    return [...counts].map(([to, count]) => ({ from, to, count }))
  })
  return imports
    .sort((a, b) => b.count - a.count)
    .filter(({ from, to }, rank) => rank < MOST_IMPORTS || from === wanted || to === wanted)
}
