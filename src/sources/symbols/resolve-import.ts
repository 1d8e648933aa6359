import { posix } from 'node:path'
import type { PathIndex } from './language'
import { languageOf } from './languages'

/** Returns the repo files that `specifier`, written in the file `from`, refers to: none for a library. */
export type ImportResolver = (from: string, specifier: string) => string[]

/** Returns a resolver that knows only `paths`, so an edge can never lead to a file that the reader cannot see. */
export function createImportResolver(paths: Iterable<string>): ImportResolver {
  const index = indexPaths([...paths].sort())
  return (from, specifier) =>
    (languageOf(from)?.resolve(specifier, from, index) ?? []).filter((path) => path !== from)
}

function indexPaths(paths: string[]): PathIndex {
  const all = new Set(paths)
  const filesByName = groupBy(paths, posix.basename)
  const filesByFolder = groupBy(paths, posix.dirname)
  const foldersByName = groupBy([...filesByFolder.keys()], posix.basename)
  return {
    first: (candidates) => candidates.filter((path) => all.has(path)).slice(0, 1),
    endingIn: (suffixes, from) =>
      suffixes.flatMap((suffix) => nearest(filesByName, suffix, from) ?? []).slice(0, 1),
    inFolder: (suffix, extension, from) =>
      filesByFolder
        .get(nearest(foldersByName, suffix, from) ?? '')
        ?.filter((path) => path.endsWith(extension)) ?? [],
  }
}

function groupBy(paths: string[], keyOf: (path: string) => string): Map<string, string[]> {
  const groups = new Map<string, string[]>()
  for (const path of paths) {
    const group = groups.get(keyOf(path))
    if (group) group.push(path)
    else groups.set(keyOf(path), [path])
  }
  return groups
}

function nearest(byName: Map<string, string[]>, suffix: string, from: string): string | undefined {
  const folders = from.split('/')
  const shared = (path: string): number => `${path}/`.split('/').findIndex((part, at) => part !== folders[at])
  return byName
    .get(posix.basename(suffix))
    ?.filter((path) => path === suffix || path.endsWith(`/${suffix}`))
    .sort((a, b) => shared(b) - shared(a) || a.length - b.length)[0]
}
