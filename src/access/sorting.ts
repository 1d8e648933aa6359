import type { Rename } from '../repo/commits'
import type { Database } from '../store/database'
import { sortEverything } from '../store/privacy'
import { addFollowed, addRename, listRenames, readRulesText } from '../store/rules'
import { state } from '../store/settings'
import { ensureIndexed } from '../store/word-index'
import type { Workspace } from '../store/workspace'
import type { Writer } from '../store/write-passages'
import { createRules, DEFAULT_RULES, type Rules } from './rules'

const compiled = new WeakMap<Database, { text: string; rules: Rules }>()

/** Returns the private rules as they are now. */
export function currentRules({ access }: Pick<Workspace, 'access'>): Rules {
  const text = readRulesText(access)
  const known = compiled.get(access)
  if (known?.text === text) return known.rules
  const rules = createRules(JSON.parse(text))
  compiled.set(access, { text, rules })
  return rules
}

/** Sorts the memory again if the private rules have changed since it was last sorted. */
export function ensureSorted(workspace: Workspace): void {
  const { db } = workspace.memory
  const stamp = (): string => DEFAULT_RULES.join(' ') + readRulesText(workspace.access)
  const isSorted = (): boolean => state.get(db, 'rules') === stamp()
  ensureIndexed(db)
  if (isSorted()) return
  db.write(() => {
    if (isSorted()) return
    followRenames(workspace)
    // Noted first: if the rules change during the sort, the next reader sorts again.
    state.set(db, 'rules', stamp())
    sortEverything(db, currentRules(workspace))
  })
}

/** Runs `work` as one write under the current rules. `renames` are followed first, so nothing moved is exposed. */
export function writeMemory<Result>(
  workspace: Workspace,
  work: (writer: Writer) => Result,
  renames: readonly Rename[] = [],
): Result {
  const { db } = workspace.memory
  return db.write(() => {
    const added = renames.filter((rename) => addRename(db, rename))
    if (added.some(({ from }) => currentRules(workspace).markedAs(from))) followRenames(workspace)
    ensureSorted(workspace)
    return work({ db, judge: currentRules(workspace) })
  })
}

/** Marks every path that a marked path was moved to. That goes in access.db, to outlive the memory. */
function followRenames(workspace: Workspace): void {
  const rules = currentRules(workspace)
  if (!rules.namesMarkedPath) return
  const moves = new Map<string, string[]>()
  for (const { from, to } of listRenames(workspace.memory.db))
    moves.set(from, [...(moves.get(from) ?? []), to])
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
  })
}
