import type { Repo } from './find-repo'
import { gitList } from './git'

/** Without this, git would try to fetch each object that it is asked about and lacks. */
const AS_IT_IS = ['--ignore-missing', '--missing=allow-any', '--stdin']

/** Returns those of these trees and blobs that a partial clone has. */
export async function presentObjects(repo: Repo, objects: readonly string[]): Promise<Set<string>> {
  const args = ['rev-list', '--objects', '--no-object-names', '--filter=tree:0', ...AS_IT_IS]
  return new Set(objects.length > 0 ? await gitList(repo, args, '\n', `${objects.join('\n')}\n`) : [])
}

/** Returns the commits for which a partial clone has the top tree, and that of their first parent. */
export async function commitsWithTrees(repo: Repo, shas: readonly string[]): Promise<Set<string>> {
  const describe = async (some: readonly string[]): Promise<string[][]> =>
    (
      await gitList(
        repo,
        ['rev-list', '--no-walk', '--format=%H %T %P', ...AS_IT_IS],
        '\n',
        `${some.join('\n')}\n`,
      )
    )
      .filter((line) => !line.startsWith('commit '))
      .map((line) => line.trim().split(' '))
  const commits = shas.length > 0 ? await describe(shas) : []
  const parents = commits.flatMap(([, , parent]) => parent ?? [])
  const all = [...commits, ...(parents.length > 0 ? await describe(parents) : [])]
  const present = await presentObjects(repo, [...new Set(all.map(([, tree = '']) => tree))])
  const hasTree = new Set(all.filter(([, tree = '']) => present.has(tree)).map(([sha]) => sha))
  return new Set(
    commits.flatMap(([sha = '', , parent]) =>
      hasTree.has(sha) && (!parent || hasTree.has(parent)) ? sha : [],
    ),
  )
}
