import { accessSync, constants, existsSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import type { Admitted } from '../access/admit'
import { errorCode } from '../errors'
import { nearestExisting } from '../hosts/disk'
import { knosHome } from '../machine'
import type { Repo } from '../repo/find-repo'
import { savedAccess } from '../store/access/snapshot'
import { Database } from '../store/database'
import { describePassages, lostPassages, savedPassages } from '../store/memory/snapshot'
import { storeOn } from '../store/memory/store'
import { snapshotTime } from '../store/snapshot-file'
import { openSqlite } from '../store/sqlite'
import { counted } from '../text/phrases'
import { isoTime } from '../text/time'
import { type Check, type Finding, failure } from './check'
import { type Examined, examineDatabases } from './databases'

/** With less than this, reading one changed file may not fit. */
const LEAST_FREE_BYTES = 1_000_000

/** Returns a check of knos's folder, and of each database that this repo or the person has. */
export function checkStore(context: Admitted<'owner'>, repo: Repo | undefined): Check[] {
  try {
    openSqlite(':memory:').close()
  } catch (error) {
    // Every database would look damaged, and none is.
    return [{ area: 'store', name: 'SQLite', ...failure(error) }]
  }
  return [
    { area: 'store', name: 'folder', ...checkFolder(knosHome(context.machine)) },
    ...examineDatabases(context, repo).map(
      (each): Check => ({ area: 'store', name: each.name, ...checkDatabase(each) }),
    ),
  ]
}

function checkFolder(home: string): Finding {
  const folder = join(nearestExisting(home), '/')
  try {
    accessSync(folder, constants.W_OK)
  } catch (error) {
    const detail = `${home} cannot be written (${errorCode(error)}).`
    return { status: 'failed', detail, fix: 'Make it writable, or set KNOS_HOME.' }
  }
  const { blocks, bavail, bsize } = statfsSync(folder)
  // A filesystem with no set size reports no blocks at all.
  if (blocks === 0 || bavail * bsize >= LEAST_FREE_BYTES) return { status: 'ok', detail: home }
  return {
    status: 'failed',
    detail: `The disk that holds ${home} is full.`,
    fix: 'Free some space, and delete nothing in that folder. Until then, answers come from what is stored.',
  }
}

function checkDatabase(examined: Examined): Finding {
  const { name, path, problem } = examined
  if (problem) {
    const { kind, detail, fix } = problem
    if (kind === 'damaged') return { status: 'failed', detail, fix: offerSnapshot(examined) }
    return { status: kind === 'unchecked' ? 'warning' : 'failed', detail, fix }
  }
  const lost = name === 'access.db' ? '' : describeLost(path)
  if (!lost) return { status: 'ok', detail: path }
  return {
    status: 'warning',
    detail: `${path} lacks ${lost} that its snapshot has.`,
    fix: 'Run `knos doctor --restore` to bring that back, or delete the snapshot beside it to let it go.',
  }
}

function offerSnapshot({ name, path }: Examined): string {
  const offer = (what: string): string =>
    `Run \`knos doctor --restore\`. Its snapshot of ${isoTime(snapshotTime(path) ?? 0)} has ${what}.`
  if (name === 'access.db') {
    const rules = savedAccess(path)?.rules
    return rules
      ? offer(counted(rules.length, 'private rule'))
      : 'It has no snapshot. Restore it from a backup, or run `knos private --reset`.'
  }
  return snapshotTime(path) === undefined
    ? 'It has no snapshot. Restore it from a backup, or run `knos doctor --restore` to start again without its facts.'
    : offer(describePassages(savedPassages(path)) || 'no facts')
}

function describeLost(path: string): string {
  const saved = savedPassages(path)
  if (saved.length === 0 || !existsSync(path)) return describePassages(saved)
  const store = storeOn(new Database(path))
  try {
    return describePassages(lostPassages(store))
  } finally {
    store.close()
  }
}
