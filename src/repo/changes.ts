import { KnosError } from '../errors'
import type { Repo } from './find-repo'
import { gitList } from './git'

/** Returns the paths that differ between the worktree and where its branch left `ref`. A rename gives both names. */
export async function changedSince(repo: Repo, ref: string): Promise<string[]> {
  const [base] = await gitList(repo, ['merge-base', '--end-of-options', ref, 'HEAD'], '\n').catch(
    (cause: unknown) => {
      throw new KnosError(
        'bad_ref',
        `"${ref.slice(0, 100)}" is not a commit that shares history with HEAD.`,
        {
          hint: 'Name a branch, tag or sha. In a shallow clone, run `git fetch --unshallow` first.',
          cause,
        },
      )
    },
  )
  const names = await gitList(
    repo,
    ['diff', '--no-ext-diff', '--no-relative', '--name-only', '--no-renames', '-z', base ?? ref, '--'],
    '\0',
  )
  return names.map((name) => name.normalize())
}
