import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Repo } from '../repo/find-repo'
import { gitNow } from '../repo/git-now'
import { storeOfClone } from '../store/memory/clone-store'
import { storeOn } from '../store/memory/store'
import { firstCommit, readMark } from '../store/memory/trees'
import type { Clone } from './clones'
import { peek } from './folder'
import { hasSurestSign } from './signs'

/** Commits by which a clone can be known even after it is deleted. */
export type History = { first: string[]; tips: string[] }

/** Returns what a memory has read of a clone's history, or what git says if that is nothing. `asker` lends its environment. */
export function historyOnRecord(folder: string, clone: Clone, asker: Repo): History {
  const read = peek(join(folder, 'memory.db'), (database): History => {
    const store = storeOfClone(storeOn(database), clone.number)
    return {
      first: [firstCommit(store) ?? []].flat(),
      tips: readMark<{ tips: string[] }>(store, 'history')?.tips ?? [],
    }
  })
  if (read?.first.length) return read
  if (!existsSync(clone.commonDir) || !hasSurestSign(clone, clone.signs)) return { first: [], tips: [] }
  const there = { ...asker, root: dirname(clone.commonDir) }
  const list = (flag: string): string[] =>
    gitNow(there, ['--git-dir', clone.commonDir, 'rev-list', flag, '--branches'])
  return { first: list('--max-parents=0'), tips: list('--no-walk') }
}

/** Returns those of the commits that a repo has, on a branch or not. */
export function commitsIn(repo: Repo, shas: readonly string[]): Set<string> {
  const args = ['rev-list', '--no-walk', '--ignore-missing', '--missing=allow-any', '--stdin']
  return new Set(shas.length > 0 ? gitNow(repo, args, `${shas.join('\n')}\n`) : [])
}
