import { createWriteStream, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Repo } from '../repo/find-repo'
import { git, gitList, streamGit } from '../repo/git'
import { boundaryCommits } from '../repo/shallow'
import type { Scratch } from './scratch'

/**
 * Returns a new repo with one commit and its ancestors, on `branch` if one is named. `git clone` would bring
 * later objects, a remote and a reflog, and a worktree would be noted in the person's own repo.
 */
export async function cloneAt(
  source: Repo,
  sha: string,
  { folder, env }: Scratch,
  branch?: string,
): Promise<Repo> {
  const root = join(folder, 'work', source.name)
  const gitDir = join(root, '.git')
  const clone: Repo = { name: source.name, root, gitDir, commonDir: gitDir, env }
  mkdirSync(root, { recursive: true })
  await git(clone, ['init', '-q', '--template=', `--object-format=${sha.length > 40 ? 'sha256' : 'sha1'}`])

  const pack = join(gitDir, 'objects/pack/pack-history.pack')
  await pipeline(
    streamGit(source, ['pack-objects', '-q', '--revs', '--delta-base-offset', '--stdout'], `${sha}\n`),
    createWriteStream(pack),
  )
  await git(clone, ['index-pack', pack])
  const boundary = boundaryCommits(source)
  if (boundary.length > 0) {
    const roots = await gitList(source, ['rev-list', '--max-parents=0', sha], '\n')
    const cuts = roots.filter((each) => boundary.includes(each))
    if (cuts.length > 0) writeFileSync(join(gitDir, 'shallow'), `${cuts.join('\n')}\n`)
  }
  await git(clone, ['checkout', '-q', ...(branch === undefined ? ['--detach'] : ['-b', branch]), sha])
  return clone
}
