// Read from git's own file, because finding a project must start no process.
import { readFileSync } from 'node:fs'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { type Repo, realPath } from './find-repo'

type GitFolder = Pick<Repo, 'commonDir'>

function configOf({ commonDir }: GitFolder): string {
  try {
    return readFileSync(join(commonDir, 'config'), 'utf8')
  } catch {
    return ''
  }
}

/** Returns whether the repo was cloned with `--filter`, and so may lack trees and contents. */
export function isPartial(repo: GitFolder): boolean {
  return /^\s*(promisor\s*=\s*true|partialclone\s*=)/im.test(configOf(repo))
}

/** Returns where the repo was cloned from: its `origin`, or its only remote. It is '' if nowhere. */
export function readOrigin(repo: GitFolder): string {
  const remotes = configOf(repo)
    .split(/^\s*(?=\[)/m)
    .flatMap((section) => {
      const name = /^\[remote\s+"(.*?)"\]/i.exec(section)?.[1]
      const [, quoted, bare] = /(?:^|\])\s*url\s*=\s*(?:"(.*)"|([^#;\r\n]*))/im.exec(section) ?? []
      const url = (quoted ?? bare)?.trim().replace(/\\(.)/g, '$1')
      return name && url ? [{ name, url }] : []
    })
  const { url } =
    remotes.find(({ name }) => name === 'origin') ?? (remotes.length === 1 ? remotes[0] : undefined) ?? {}
  if (!url) return ''
  const path = url.replace(/^file:\/\//, '')
  const isRemote = path.includes(':') && !isAbsolute(path)
  return isRemote ? plainAddress(url).toLowerCase() : folderAddress(resolve(dirname(repo.commonDir), path))
}

/** Returns a URL as it is the same over ssh and https, with no password. */
export function plainAddress(url: string): string {
  return url
    .trim()
    .replace(/^\w[\w+]*:\/\//, '')
    .replace(/^[^/]*@/, '')
    .replace(/^([^/:]+):(\d+\/)?/, '$1/')
    .replace(/(\.git)?\/*$/, '')
}

/** Returns the origin that a clone of a folder on this machine has. */
export function folderAddress(path: string): string {
  return (realPath(path) ?? path).replace(/[\\/]\.git$/, '')
}
