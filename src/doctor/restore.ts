import { renameSync, rmSync } from 'node:fs'
import type { Admitted } from '../access/admit'
import type { Context } from '../access/context'
import { createRules } from '../access/rules'
import { currentRules, writeMemory } from '../access/sorting'
import { KnosError } from '../errors'
import { draftSaved } from '../facts/draft-fact'
import type { Checkout } from '../project/project'
import { setAside } from '../project/set-aside'
import type { Repo } from '../repo/find-repo'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { loadPurged } from '../sources/purge-marks'
import { readSources } from '../sources/refresh'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { restoreAccess, savedAccess } from '../store/access/snapshot'
import { openDatabase } from '../store/database'
import { type Restorable, restorePassages, restoreSettings } from '../store/memory/restore'
import { describePassages, lostPassages } from '../store/memory/snapshot'
import { state } from '../store/memory/state'
import type { Store } from '../store/memory/store'
import type { Writer } from '../store/memory/write-passages'
import { counted } from '../text/phrases'
import { type Examined, examineDatabases } from './databases'

export type Restored = {
  name: Examined['name']
  /** What came back, and what did not. */
  detail: string
  /** Where the damaged file now is. */
  setAside: string | null
}

/** Replaces each damaged database, and puts back what its snapshot has. It takes nothing from a sound one. */
export async function restoreDatabases(
  context: Admitted<'owner'>,
  repo: Repo | undefined,
): Promise<Restored[]> {
  const { machine, projects } = context
  projects.close()
  const databases = examineDatabases(context, repo)
  const blocker = databases.find(({ problem }) => problem && problem.kind !== 'damaged')?.problem
  if (blocker)
    throw new KnosError('not_restored', `Nothing was restored. ${blocker.detail}`, { hint: blocker.fix })

  const now = Math.round(machine.now())
  // The rules and purge marks come first, because they judge the facts.
  const restored = databases
    .filter(({ name, problem }) => name === 'access.db' && problem)
    .map(({ path }) => replaceAccess(path, now))
  const memories = databases
    .filter(({ name }) => name !== 'access.db')
    .map(({ name, path, problem }) => ({ name, aside: problem && setAside(path, now) }))
  const checkout = repo && projects.has(repo) ? projects.checkout(repo) : undefined
  for (const { name, aside = null } of memories) {
    const store = name === 'memory.db' && checkout ? checkout.store : projects.personal()
    const brought = await refill(context, store, checkout)
    if (brought || aside)
      restored.push({ name, detail: `Brought back ${brought || 'no facts'}.`, setAside: aside })
  }
  return restored
}

function replaceAccess(path: string, now: number): Restored {
  const tables = savedAccess(path)
  if (!tables)
    throw new KnosError('not_restored', `${path} has no snapshot, so nothing was restored.`, {
      hint: 'Restore it from a backup, or run `knos private --reset` and add your private rules again.',
    })
  // Built apart, so that no reader ever meets an access.db that lacks the rules.
  const draft = `${path}.new`
  for (const suffix of ['', '-wal', '-shm']) rmSync(draft + suffix, { force: true })
  const access = openDatabase(draft, ACCESS_FORMAT)
  try {
    restoreAccess(access, tables, now)
    access.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  } finally {
    access.close()
  }
  const aside = setAside(path, now) ?? null
  renameSync(draft, path)
  const rules = counted(tables.rules?.length ?? 0, 'private rule')
  const shares = tables.shares?.length
    ? ' Every share has ended: `knos status` lists them, to share again.'
    : ''
  const detail = `Brought back ${rules}; check them with \`knos private\`. The audit trail starts afresh.${shares}`
  return { name: 'access.db', detail, setAside: aside }
}

/** Returns what it put back, in words. */
async function refill(context: Context, store: Store, checkout: Checkout | undefined): Promise<string> {
  const lost = lostPassages(store)
  // Settings first, since one may keep histories unread. Then the turns, by which a distilled fact is judged.
  const settings = lost.filter(({ setting }) => setting)
  restoreSettings(store, settings)
  if (checkout && lost.some(({ fact }) => fact?.within)) {
    state.set(store, 'sessions', state.get(store, 'sessions') ?? true)
    await readSources({ ...context, onNotice: () => {} }, checkout, LOCAL_SOURCES)
  }

  const purged = checkout && loadPurged(checkout)
  const drafted: Restorable[] = []
  for (const saved of lost) {
    if (!saved.fact) drafted.push(saved)
    else if (!purged?.text(saved.fact.text))
      drafted.push({ ...saved, draft: await draftSaved(store, saved.fact) })
  }
  // Asked again under the lock: while they were drafted, one may have been purged or written anew.
  const stillLost = (): Restorable[] => {
    const ids = new Set(lostPassages(store).map(({ id }) => id))
    return drafted.filter(({ id }) => ids.has(id))
  }
  const put = (writer: Writer): string => {
    const passages = stillLost()
    restorePassages(writer, passages)
    return describePassages([...passages, ...settings])
  }
  if (store === checkout?.store) return writeMemory(checkout, put)
  const judge = checkout
    ? currentRules(checkout)
    : createRules({ patterns: [], followed: [], allowed: [], outer: [] })
  return store.write(() => put({ store, judge }))
}
