import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { findClone } from '../project/clones'
import type { Project } from '../project/project'
import type { Rename } from '../repo/commits'
import { addFollowed } from '../store/access/rules'
import { cloneOf } from '../store/memory/clone-store'
import { firstPathUnder, listRenames } from '../store/memory/renames'
import type { Rules } from './rules'

/** Marks every name that a marked file has had, before or since. That goes in access.db, to outlive the memory. */
export function followRenames(project: Project, rules: Rules): void {
  if (!rules.namesMarkedPath) return
  const renames = listRenames(project.store)
  const moves = new Map<string, string[]>()
  const link = (one: string, other: string): unknown => moves.set(one, [...(moves.get(one) ?? []), other])
  for (const { from, to } of renames) {
    link(from, to)
    link(to, from)
  }
  project.access.write(() => {
    for (const start of moves.keys()) {
      const marked = rules.markedAs(start)
      if (!marked) continue
      // A set visits what is added to it during the loop, so this walks whole chains of moves.
      const reached = new Set(moves.get(start))
      for (const path of reached) {
        if (path !== marked) addFollowed(project.access, path, marked)
        for (const next of moves.get(path) ?? []) reached.add(next)
      }
    }
    for (const { from, to } of renames.flatMap((rename) => movedFolders(project, rules, rename)))
      addFollowed(project.access, to, rules.markedAs(from) ?? from)
  })
}

/** git renames only files. A marked folder was renamed if it is gone, and a new folder began with a file of its. */
function movedFolders({ access, store }: Project, rules: Rules, rename: Rename): Rename[] {
  if (!rules.markedAs(rename.from)) return []
  const [from, to] = [rename.from.split('/'), rename.to.split('/')]
  const folders: Rename[] = []
  while (from.pop() === to.pop() && from.length > 0 && to.length > 0)
    folders.push({ from: from.join('/'), to: to.join('/') })
  const roots = findClone(access, cloneOf(store))?.roots ?? []
  const isGone = (folder: string): boolean => roots.some((root) => !existsSync(join(root, folder)))
  return folders.filter(
    (folder) =>
      rules.markedAs(folder.from) && isGone(folder.from) && firstPathUnder(store, folder.to) === rename.to,
  )
}
