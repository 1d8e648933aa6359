import { join } from 'node:path'
import type { Checkout } from '../project/project'
import { lstatOf, worktreeRoots } from '../repo/stamps'
import { readRules } from '../store/access/rules'
import { isLeftOut } from '../store/memory/gaps'
import { markedPaths } from '../store/memory/marked'
import { matcher } from './rules'
import { ownerScope } from './scopes'
import { currentRules, ensureSorted } from './sorting'

/** Returns the owner's rules whose every path has gone from the disk, with nowhere that knos saw it go. */
export function vanishedRules(checkout: Checkout): string[] {
  ensureSorted(checkout)
  const { patterns } = readRules(checkout.access)
  const { markedAs } = currentRules(checkout)
  const known = markedPaths(checkout.store).map(({ path }) => path)
  const roots = worktreeRoots(checkout.repo)
  const isThere = (path: string): boolean =>
    roots.some((root) => lstatOf(join(root, path)) ?? lstatOf(join(root, path.normalize('NFD')))) ||
    isLeftOut(ownerScope(checkout), path)
  return patterns.filter((pattern) => {
    const covers = matcher([pattern])
    const paths = known.filter((path) => covers(markedAs(path) ?? path))
    return paths.length > 0 && !paths.some(isThere)
  })
}
