import { createImportResolver } from '../sources/symbols/resolve-import'
import { visibleFiles, visibleImports } from '../store/memory/code-map'
import type { Scope } from '../store/memory/scope'

export type ImportEdge = { from: string; to: string }

/** Returns which file imports which, among the files that the reader sees, in order. */
export function importEdges(scope: Scope, files: readonly string[] = visibleFiles(scope)): ImportEdge[] {
  const resolve = createImportResolver(files)
  const pairs = visibleImports(scope).flatMap(({ path, specifier }) =>
    resolve(path, specifier).map((to) => `${path}\0${to}`),
  )
  return [...new Set(pairs)].sort().map((pair) => {
    const [from = '', to = ''] = pair.split('\0')
    return { from, to }
  })
}
