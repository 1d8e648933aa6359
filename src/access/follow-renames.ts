import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Workspace } from '../project/projects'
import type { Rename } from '../repo/commits'
import { addFollowed, firstPathUnder, listRenames } from '../store/access/rules'
import type { Rules } from './rules'

/** Marks every path that a marked path was moved to. That goes in access.db, to outlive the memory. */
export function followRenames(workspace: Workspace, rules: Rules): void {
  if (!rules.namesMarkedPath) return
  const renames = listRenames(workspace.memory.db)
  const moves = new Map<string, string[]>()
  for (const { from, to } of renames) moves.set(from, [...(moves.get(from) ?? []), to])
  workspace.access.write(() => {
    for (const start of moves.keys()) {
      const marked = rules.markedAs(start)
      if (!marked) continue
      // A set visits what is added to it during the loop, so this walks whole chains of moves.
      const reached = new Set(moves.get(start))
      for (const path of reached) {
        addFollowed(workspace.access, path, marked)
        for (const next of moves.get(path) ?? []) reached.add(next)
      }
    }
    for (const { from, to } of renames.flatMap((rename) => movedFolders(workspace, rules, rename)))
      addFollowed(workspace.access, to, rules.markedAs(from) ?? from)
  })
}

/** git renames only files. A marked folder was renamed if it is gone, and a new folder began with a file of its. */
function movedFolders({ repo, memory }: Workspace, rules: Rules, rename: Rename): Rename[] {
  if (!rules.markedAs(rename.from)) return []
  const [from, to] = [rename.from.split('/'), rename.to.split('/')]
  const folders: Rename[] = []
  while (from.pop() === to.pop() && from.length > 0 && to.length > 0)
    folders.push({ from: from.join('/'), to: to.join('/') })
  return folders.filter(
    (folder) =>
      rules.markedAs(folder.from) &&
      !existsSync(join(repo.root, folder.from)) &&
      firstPathUnder(memory.db, folder.to) === rename.to,
  )
}
