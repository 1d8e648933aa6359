import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import { agentScope, ownerScope } from '../access/scopes'
import { importEdges } from '../search/imports'
import { checkoutToRead, refresh } from '../sources/refresh'
import { visibleFiles } from '../store/memory/code-map'
import { allPassages } from '../store/memory/read-passages'

export type RepoMap = {
  repo: string
  /** By path. `private` means that agents see none of the file. */
  files: { path: string; imports: string[]; private: boolean }[]
  /** The current facts that rest on a file or folder. */
  facts: { id: string; text: string; kind: string; paths: string[] }[]
}

/** Returns the repo's files, what each imports, and the facts that rest on them. */
export async function map(context: Context): Promise<RepoMap> {
  requireOwner(context, 'see the whole map')
  const checkout = await checkoutToRead(context)
  await refresh(context, checkout)
  const scope = ownerScope(checkout)
  const paths = visibleFiles(scope)
  const open = new Set(visibleFiles(agentScope(checkout)))
  const imports = new Map(paths.map((path): [string, string[]] => [path, []]))
  for (const { from, to } of importEdges(scope, paths)) imports.get(from)?.push(to)
  return {
    repo: checkout.repo.name,
    files: paths.map((path) => ({ path, imports: imports.get(path) ?? [], private: !open.has(path) })),
    facts: allPassages(scope, { kinds: ['fact'] })
      .filter((fact) => fact.paths.length > 0)
      .map(({ id, text, subkind, paths }) => ({ id, text, kind: subkind ?? 'fact', paths })),
  }
}
