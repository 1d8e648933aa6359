export type TreeName = 'history' | `branch:${string}` | `worktree:${string}` | `until:${string}`

/** Returns the name of the tree that holds a branch's commits up to one of them. */
export function treeUntil(branch: string, commit: string): TreeName {
  return `until:${commit}:${branch}`
}
