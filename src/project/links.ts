// A link says which memory the clone at some path uses, so that finding it takes one small file and no
// process. It is only a note of what the project's access.db says, and is made again if it is lost.
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { knosHome, type Machine } from '../machine'
import { type Repo, readLine } from '../repo/find-repo'
import { parseJson } from '../text/parse-json'
import { hasSurestSign, reflogSign, shortHash, signsOf } from './signs'

/** A project's folder, and which of its clones a repo is. */
export type Place = { folder: string; clone: number }

export type Link = Place & { signs: string[] }

/** Returns `~/.knos/<repo>-<hash>`: the folder that a memory gets if it is first made for the clone at this path. */
export function folderNamedFor(machine: Machine, { name, commonDir }: Repo): string {
  const label = name
    .normalize()
    .replace(/[^\w.\u00c0-\uffff-]+/g, '-')
    .slice(0, 40)
  return join(knosHome(machine), `${label}-${shortHash(commonDir.normalize())}`)
}

const linkPath = (machine: Machine, repo: Repo): string =>
  join(knosHome(machine), 'clones', `${basename(folderNamedFor(machine, repo))}.json`)

/** Returns the link for a repo's path, if it leads anywhere. It may have been made for another repo. */
export function readLink(machine: Machine, repo: Repo): Link | undefined {
  const {
    folder: name,
    clone,
    signs,
  } = (parseJson(readLine(linkPath(machine, repo)) ?? '') ?? {}) as Partial<Link>
  if (typeof name !== 'string' || !Number.isInteger(clone) || !Array.isArray(signs)) return undefined
  const folder = join(knosHome(machine), basename(name))
  return name && existsSync(folder) ? { folder, clone: Number(clone), signs } : undefined
}

export function writeLink(machine: Machine, repo: Repo, { folder, clone }: Place): void {
  const path = linkPath(machine, repo)
  const text = JSON.stringify({ folder: basename(folder), clone, signs: signsOf(repo) })
  if (readLine(path) === text) return
  const draft = `${path}.${process.pid}`
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  writeFileSync(draft, text, { mode: 0o600 })
  renameSync(draft, path)
}

/** Returns where a hook finds a repo's memory: nowhere, if no command has yet looked at the repo that is there now. */
export function linkedPlace(machine: Machine, repo: Repo): Place | undefined {
  const link = readLink(machine, repo)
  return link && (hasSurestSign(repo, link.signs) || link.signs.includes(reflogSign(repo))) ? link : undefined
}
