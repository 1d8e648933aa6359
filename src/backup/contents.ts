// Every kind of file that knos keeps is listed here, as backed up or as left out. A test holds the source to that.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'

const PROJECT = '[\\w.\\u{c0}-\\u{10ffff}-]*-[0-9a-f]{16}(-[0-9a-f]{8})?'
const HUB = 'hub/[\\w-]+-0x[0-9a-f]{40}'

const whole = (pattern: string): RegExp => new RegExp(`^(${pattern})$`, 'u')

/** By path in knos's folder, in the order of copying: what hides or ends something comes after that thing. */
const BACKED_UP = {
  facts: whole('personal\\.db|workspaces/[\\p{L}\\p{M}\\p{N}_-]+\\.db'),
  memory: whole(`${PROJECT}/memory\\.db`),
  access: whole(`${PROJECT}/access\\.db`),
  slice: whole(`${HUB}/slices/[0-9a-f]{32}\\.db`),
  hub: whole(`${HUB}/hub\\.db`),
  sharing: whole('sharing\\.db'),
  workspaces: whole('workspaces\\.db'),
  teams: whole('teams\\.db'),
  market: whole('market\\.db'),
  chain: whole('local-chain\\.db'),
}

export type Kind = keyof typeof BACKED_UP

/** By the reason. A folder stands for all that is in it. */
const LEFT_OUT = {
  'its database has it': '.*\\.db(-wal|-shm|-journal|\\.snapshot)',
  'it is unfinished or damaged': 'staging|.*\\.(new|damaged)(-wal|-shm)?',
  'it belongs to a running process': 'locks|conversations|.*\\.lock',
  'it is about the paths and agents of this machine': 'clones|connected\\.json|backups|knos\\.sh',
  'a hub or an owner gives it back': `team-cache\\.db|owners\\.db|${PROJECT}/sent\\.db`,
  'an old transaction must not be sent again': 'outbox\\.db',
  'a revoked token must not come back': 'oauth\\.db',
}

const ANY_LEFT_OUT = whole(Object.values(LEFT_OUT).join('|'))

/** Returns what a path in knos's folder holds, if that is something to back up. */
export function kindOf(path: string): Kind | undefined {
  return (Object.keys(BACKED_UP) as Kind[]).find((kind) => BACKED_UP[kind].test(path))
}

export function isLeftOut(path: string): boolean {
  return ANY_LEFT_OUT.test(path)
}

/** Returns the files of some kinds in a folder that is laid out as knos's own, in the order of the kinds. */
export function filesOf(home: string, ...kinds: Kind[]): string[] {
  const files = filesUnder(home)
  return (kinds.length > 0 ? kinds : Object.keys(BACKED_UP)).flatMap((kind) =>
    files.filter((path) => kindOf(path) === kind),
  )
}

/** Returns the databases in knos's folder that are on neither list, as those of a newer knos would be. */
export function unknownDatabases(home: string): string[] {
  return filesUnder(home).filter((path) => path.endsWith('.db') && !kindOf(path))
}

function filesUnder(home: string, folder: string = ''): string[] {
  const isFolder = (path: string): boolean =>
    statSync(join(home, path), { throwIfNoEntry: false })?.isDirectory() ?? false
  return (isFolder(folder) ? readdirSync(join(home, folder)).sort() : [])
    .map((name) => folder + name)
    .filter((path) => !isLeftOut(path))
    .flatMap((path) => (isFolder(path) ? filesUnder(home, `${path}/`) : [path]))
}
