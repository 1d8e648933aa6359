import type { Project } from '../project/project'
import type { Rename } from '../repo/commits'
import { readRulesText } from '../store/access/rules'
import { secretsStamp } from '../store/access/seen-secrets'
import type { Database } from '../store/database'
import type { Judge } from '../store/memory/privacy'
import { flagRepeatedSecrets, sortEverything } from '../store/memory/privacy'
import { addRename } from '../store/memory/renames'
import { state } from '../store/memory/state'
import { ensureIndexed } from '../store/memory/word-index'
import type { Writer } from '../store/memory/write-passages'
import { followRenames } from './follow-renames'
import { createRules, DEFAULT_RULES, type Rules } from './rules'
import { secretFinder } from './seen-secrets'

const compiled = new WeakMap<Database, { text: string; rules: Rules }>()

/** Returns the private rules as they are now. */
export function currentRules({ access }: Pick<Project, 'access'>): Rules {
  const text = readRulesText(access)
  const known = compiled.get(access)
  if (known?.text === text) return known.rules
  const rules = createRules(JSON.parse(text))
  compiled.set(access, { text, rules })
  return rules
}

/** Returns the private rules as they are now, with the secrets that agents have been shown. */
export function currentJudge(project: Project): Rules & Judge {
  return { ...currentRules(project), repeatsSecret: secretFinder(project) }
}

/** Sorts the memory again if the private rules have changed, or a secret was seen, since it was last sorted. */
export function ensureSorted(project: Project): void {
  sortByRules(project)
  const { store, access } = project
  const isSorted = (): boolean => (state.get(store, 'secrets') ?? '') === secretsStamp(access)
  if (isSorted()) return
  store.write(() => {
    if (isSorted()) return
    state.set(store, 'secrets', secretsStamp(access))
    flagRepeatedSecrets(store, currentJudge(project))
  })
}

function sortByRules(project: Project): void {
  const { store } = project
  const stamp = (): string => DEFAULT_RULES.join(' ') + readRulesText(project.access)
  const isSorted = (): boolean => state.get(store, 'rules') === stamp()
  ensureIndexed(store)
  if (isSorted()) return
  store.write(() => {
    if (isSorted()) return
    followRenames(project, currentRules(project))
    // Noted first: if the rules change during the sort, the next reader sorts again.
    state.set(store, 'rules', stamp())
    sortEverything(store, currentRules(project))
  })
}

/** Runs `work` as one write under the current rules. `renames` are followed within it, so nothing moved is exposed. */
export function writeMemory<Result>(
  project: Project,
  work: (writer: Writer) => Result,
  renames: readonly Rename[] = [],
): Result {
  const { store } = project
  return store.write(() => {
    ensureSorted(project)
    const added = renames.filter((rename) => addRename(store, rename))
    const result = work({ store, judge: currentJudge(project) })
    const { markedAs } = currentRules(project)
    if (added.some(({ from, to }) => markedAs(from) ?? markedAs(to))) {
      followRenames(project, currentRules(project))
      ensureSorted(project)
    }
    return result
  })
}
