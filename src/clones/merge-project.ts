import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ensureSorted, writeMemory } from '../access/sorting'
import { KnosError } from '../errors'
import { draftSaved } from '../facts/draft-fact'
import { lastClone, takeNumbers } from '../project/clones'
import { openProject, type Project } from '../project/project'
import { loadPurged } from '../sources/purge-marks'
import { addFormerKeys, keysOf } from '../store/access/former-keys'
import { isShared, mergeRules } from '../store/access/merge-rules'
import { addPurgeMarks, readPurgeMarks } from '../store/access/purged'
import { addAllowed, readRules } from '../store/access/rules'
import { addSecretMarks, readSecretMarks } from '../store/access/seen-secrets'
import type { FactToMerge } from '../store/memory/merge/facts'
import { mergeMemory } from '../store/memory/merge/merge-memory'
import type { Merging } from '../store/memory/merge/merging'
import { everythingToSave, type SavedPassage } from '../store/memory/snapshot'
import type { Store } from '../store/memory/store'
import { erasePurged } from './erase-purged'

export type Merged = {
  /** How many were new here. */
  facts: number
  turns: number
  rules: number
  /** Exemptions such as `!docs/open`, left out because they could expose what is private here. */
  exemptionsLeft: string[]
  /** The ids of false alarms that were cleared there, and stay hidden here because the project is shared. */
  alarmsLeft: string[]
}

/** Returns the number here of one of the source's clones, or undefined to leave behind what came through it. */
export type CloneNumbers = Merging['cloneFor']

/** The same as `mergeProject`, from a folder with a `memory.db` and an `access.db`. An older format is migrated in place. */
export async function mergeFolder(target: Project, folder: string): Promise<Merged> {
  if (!existsSync(join(folder, 'access.db')) && !existsSync(join(folder, 'memory.db')))
    throw new KnosError('no_memory', `${folder} holds no memory.`, {
      hint: 'Name a folder that has an access.db.',
    })
  const source = openProject(target.machine, folder)
  try {
    return await mergeProject(target, source)
  } finally {
    source.store.close()
    source.access.close()
  }
}

/**
 * Copies into one project all that another holds and git cannot give back, but for its shares and audit
 * trail. Neither needs a checkout. Nothing comes twice or shows in a share made before, so if it is stopped, run it again.
 */
export async function mergeProject(
  target: Project,
  source: Project,
  cloneFor: CloneNumbers = numbersFor(target, source),
): Promise<Merged> {
  const { access } = target
  const theirs = readRules(source.access)
  const before = readRules(access).patterns
  // What hides comes first, so that nothing is ever here without it.
  const exemptionsLeft = access.write(() => {
    addFormerKeys(access, target.store, keysOf(source))
    addPurgeMarks(access, [...readPurgeMarks(source.access)])
    addSecretMarks(access, readSecretMarks(source.access))
    return mergeRules(access, theirs)
  })
  if (readPurgeMarks(source.access).size > 0) erasePurged(target)

  const saved = everythingToSave(source.store)
  const facts = await draftFacts(target.store, saved)
  const known = { ids: new Map<string, string>(), added: new Set<string>(), isShared: isShared(access) }
  const brought = writeMemory(target, (writer) => {
    const merging = { ...writer, ...known, source: source.store, cloneFor, isPurged: loadPurged(target).text }
    return mergeMemory(merging, { saved, facts, allowed: theirs.allowed })
  })

  const cleared = new Set(readRules(access).allowed)
  const alarms = theirs.allowed.flatMap((id) => known.ids.get(id) ?? []).filter((id) => !cleared.has(id))
  const alarmsLeft = alarms.filter((id) => known.isShared && !known.added.has(id))
  for (const id of alarms) if (!alarmsLeft.includes(id)) addAllowed(access, id)
  ensureSorted(target)
  const rules = readRules(access).patterns.filter((pattern) => !before.includes(pattern)).length
  return { ...brought, rules, exemptionsLeft, alarmsLeft }
}

/** Gives each of a source's clones a number that the target's shares have not heard of. */
export function numbersFor(target: Project, source: Project): (number: number) => number {
  const count = lastClone(source.access) + 1
  const first = takeNumbers(target.access, count)
  return (number) => first + Math.min(number, count - 1)
}

async function draftFacts(store: Store, saved: readonly SavedPassage[]): Promise<FactToMerge[]> {
  const facts: FactToMerge[] = []
  for (const { id, fact } of saved) if (fact) facts.push({ id, fact, draft: await draftSaved(store, fact) })
  return facts.sort((a, b) => a.fact.at - b.fact.at)
}
