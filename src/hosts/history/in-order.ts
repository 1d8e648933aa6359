import type { History } from './history'

/** Returns some of a history's files in the order to read them. */
export function inOrder({ rank }: History, files: readonly string[]): string[] {
  const ranked = files.map((file) => ({ file, rank: rank?.(file) ?? 0 }))
  return ranked.sort((a, b) => a.rank - b.rank).map(({ file }) => file)
}
