export type FileText = { path: string; text: string }

/** One text found in another, with the lines that they share. */
export type Copy = { from: string; to: string; lines: string[] }

/** Shorter lines, such as a closing brace, recur everywhere. */
const SHORTEST_LINE = 6

/** Returns the distinct lines of a text by their words alone, so that a row is the same in a list or a table. */
export function tellingLines(text: string): Set<string> {
  const lines = text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\n]+/gu, ' ')
    .split('\n')
  return new Set(lines.map((line) => line.trim()).filter((line) => line.length >= SHORTEST_LINE))
}

export function lengthOf(lines: Iterable<string>): number {
  return [...lines].reduce((sum, line) => sum + line.length, 0)
}

/**
 * Returns each target that holds a third of a source, or is half made of one. git compares whole files,
 * and so loses one that grows as it moves. Lines in `common` count for nothing.
 */
export function findCopies(
  sources: readonly FileText[],
  targets: Iterable<FileText>,
  common: ReadonlySet<string> = new Set(),
): Copy[] {
  const linesOf = (text: string): string[] => [...tellingLines(text)].filter((line) => !common.has(line))
  const holders = new Map<string, { path: string; length: number }[]>()
  for (const { path, text } of sources) {
    const lines = linesOf(text)
    const source = { path, length: lengthOf(lines) }
    for (const line of lines) holders.get(line)?.push(source) ?? holders.set(line, [source])
  }

  const copies: Copy[] = []
  for (const { path: to, text } of targets) {
    const own = linesOf(text)
    const shared = new Map<{ path: string; length: number }, string[]>()
    for (const line of own)
      for (const source of holders.get(line) ?? [])
        shared.get(source)?.push(line) ?? shared.set(source, [line])
    const length = lengthOf(own)
    for (const [source, lines] of shared)
      if (lengthOf(lines) >= Math.min(source.length / 3, length / 2))
        copies.push({ from: source.path, to, lines })
  }
  return copies
}
