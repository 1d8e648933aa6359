import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { knosHome, type Machine } from '../machine'
import { type Repo, readLine } from '../repo/find-repo'
import { worktreeRoots } from '../repo/stamps'
import { Database } from '../store/database'
import { settings } from '../store/settings'
import { isEmptied } from './losses'

/** Where a repo is, and how to know it again elsewhere. knos writes nothing inside a repo to mark it. */
export type Location = {
  commonDir: string
  roots: string[]
  /** Where its worktrees once were: older sessions name those folders. */
  formerRoots: string[]
  signs: string[]
}

/** Returns `~/.knos/<repo>-<hash>`, whether or not it exists. */
export function projectFolder(machine: Machine, { name, commonDir }: Repo): string {
  const label = name
    .normalize()
    .replace(/[^\w.\u00c0-\uffff-]+/g, '-')
    .slice(0, 40)
  return join(knosHome(machine), `${label}-${shortHash(commonDir.normalize())}`)
}

/** Notes where the repo is now, if that has changed. */
export function recordLocation(access: Database, repo: Repo): void {
  const known = settings.get<Location>(access, 'location')
  const roots = worktreeRoots(repo).sort()
  const formerRoots = [...new Set([...(known?.formerRoots ?? []), ...(known?.roots ?? [])])].filter(
    (root) => !roots.includes(root),
  )
  const location: Location = { commonDir: repo.commonDir, roots, formerRoots, signs: signsOf(repo) }
  if (JSON.stringify(location) !== JSON.stringify(known)) settings.set(access, 'location', location)
}

/** Returns every project folder on this machine that can be read, with where its repo was last seen. */
export function listProjectFolders(machine: Machine): { folder: string; location: Location }[] {
  const home = knosHome(machine)
  const folders = statSync(home, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(home) : []
  return folders.flatMap((name) => {
    const location = readLocation(join(home, name, 'access.db'))
    return location ? [{ folder: join(home, name), location }] : []
  })
}

/** Returns the folder that this repo had before it was moved or renamed, if it had one. A copy is not a move. */
export function findMovedFolder(machine: Machine, repo: Repo): string | undefined {
  const signs = signsOf(repo)
  const [moved, rival] = listProjectFolders(machine).filter(
    ({ location }) =>
      location.commonDir === repo.commonDir ||
      (!existsSync(location.commonDir) && location.signs.some((sign) => signs.includes(sign))),
  )
  return rival ? undefined : moved?.folder
}

/** Returns what tells this `.git` folder from any other and survives a rename, or '' on a disk that cannot say. */
export function cloneSign({ commonDir }: Repo): string {
  const { ino, birthtimeMs } = statSync(commonDir)
  // Without a birth time, an inode could be that of an unrelated, deleted repo.
  return birthtimeMs > 0 ? `${ino}:${birthtimeMs}` : ''
}

/** A move to another disk changes the inode but keeps the reflog, whose first line dates this clone. */
function signsOf(repo: Repo): string[] {
  const firstEntry = readLine(join(repo.commonDir, 'logs/HEAD'))
  return [cloneSign(repo), firstEntry ? shortHash(firstEntry) : ''].filter(Boolean)
}

/** Returns the location in an access.db, if that can be read. */
export function readLocation(path: string): Location | undefined {
  if (!existsSync(path) || isEmptied(path)) return undefined
  let access: Database | undefined
  try {
    access = new Database(path)
    return settings.get<Location>(access, 'location')
  } catch {
    // One damaged folder must not stop knos in every other repo.
    return undefined
  } finally {
    access?.close()
  }
}

/** FNV-1a: these are names, not secrets, and loading node:crypto would slow every hook. */
function shortHash(text: string): string {
  let hash = 0xcbf29ce484222325n
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return hash.toString(16).padStart(16, '0')
}
