import type { Workspace } from '../project/projects'
import type { Rename } from '../repo/commits'
import { addRename, readRulesText } from '../store/access/rules'
import type { Database } from '../store/database'
import { sortEverything } from '../store/memory/privacy'
import { ensureIndexed } from '../store/memory/word-index'
import type { Writer } from '../store/memory/write-passages'
import { state } from '../store/settings'
import { followRenames } from './follow-renames'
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
    followRenames(workspace, currentRules(workspace))
    // Noted first: if the rules change during the sort, the next reader sorts again.
    state.set(db, 'rules', stamp())
    sortEverything(db, currentRules(workspace))
  })
}

/** Runs `work` as one write under the current rules. `renames` are followed within it, so nothing moved is exposed. */
export function writeMemory<Result>(
  workspace: Workspace,
  work: (writer: Writer) => Result,
  renames: readonly Rename[] = [],
): Result {
  const { db } = workspace.memory
  return db.write(() => {
    ensureSorted(workspace)
    const added = renames.filter((rename) => addRename(db, rename))
    const result = work({ db, judge: currentRules(workspace) })
    if (added.some(({ from }) => currentRules(workspace).markedAs(from))) {
      followRenames(workspace, currentRules(workspace))
      ensureSorted(workspace)
    }
    return result
  })
}
