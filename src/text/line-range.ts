/** A name, with the lines that were written after it. `to` is absent if only one line was. */
export type NameAndLines = { name: string; lines?: { from: number; to: number | undefined } }

/** Returns the parts of `path:10`, `path:10-20` or `path#L10-L20`, with the lower line first. */
export function splitLines(ref: string): NameAndLines {
  const [, name, from, to] = /^(.+?)(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?$/.exec(ref) ?? []
  if (name === undefined) return { name: ref }
  const ends = [Number(from), Number(to ?? from)]
  return { name, lines: { from: Math.min(...ends), to: to === undefined ? undefined : Math.max(...ends) } }
}
