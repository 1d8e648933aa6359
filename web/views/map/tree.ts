import type { RepoMap } from '../../../src/actions/map'

export type MapFact = RepoMap['facts'][number]

/** A folder or a file. The root's path is `.`. */
export type Place = {
  path: string
  name: string
  parent: Place | undefined
  /** Folders first. A file has none. */
  children: Place[]
  isFolder: boolean
  isPrivate: boolean
  /** How many files it is or holds. */
  size: number
  /** The facts that rest on it or on anything in it. */
  facts: Set<MapFact>
  imports: Place[]
  importedBy: Place[]
}

export type Tree = { root: Place; places: ReadonlyMap<string, Place>; nearest: (path: string) => Place }

/** Returns the map's files as a tree of folders. */
export function buildTree({ repo, files, facts }: RepoMap): Tree {
  const root = newPlace('.', repo, undefined)
  const places = new Map([['.', root]])
  const placeAt = (path: string): Place => {
    let place = places.get(path)
    if (!place) {
      place = newPlace(path, path.slice(path.lastIndexOf('/') + 1), placeAt(folderOf(path)))
      place.parent?.children.push(place)
      places.set(path, place)
    }
    return place
  }
  // A fact may rest on a file that has since gone.
  const nearest = (path: string): Place => places.get(path) ?? nearest(folderOf(path))

  for (const file of files) {
    const place = Object.assign(placeAt(file.path), { isFolder: false, imports: file.imports.map(placeAt) })
    for (const imported of place.imports) imported.importedBy.push(place)
    for (const holder of lineage(place)) {
      holder.isPrivate = file.private && (holder.size === 0 || holder.isPrivate)
      holder.size++
    }
  }
  for (const fact of facts)
    for (const holder of fact.paths.map(nearest).flatMap(lineage)) holder.facts.add(fact)
  for (const { children } of places.values())
    children.sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || a.name.localeCompare(b.name))
  return { root, places, nearest }
}

/** Returns the place and the folders that it is in, innermost first. */
export function lineage(place: Place): Place[] {
  return place.parent ? [place, ...lineage(place.parent)] : [place]
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/'))) || '.'
}

function newPlace(path: string, name: string, parent: Place | undefined): Place {
  const held = { children: [], size: 0, facts: new Set<MapFact>(), imports: [], importedBy: [] }
  return { path, name, parent, isFolder: true, isPrivate: false, ...held }
}
