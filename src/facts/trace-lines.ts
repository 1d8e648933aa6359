/** The first and last index of a run of lines. */
export type Run = { first: number; last: number }

/** A line that each of two versions has just once, by its index in both. */
type Anchor = { was: number; is: number }

/** How many lines a run may gain, besides doubling, and still be taken for the same code. */
const MOST_GROWTH = 30

/** Returns where a run of lines is in a later version of its file, edited or not, or undefined if that is in doubt. */
export function traceLines(before: readonly string[], after: readonly string[], run: Run): Run | undefined {
  const [old, now] = [onlyOnce(before), onlyOnce(after)]
  const anchors = [...old].flatMap(([line, was]) => {
    const is = now.get(line)
    return is === undefined ? [] : { was, is }
  })
  const isInside = (at: number): boolean => at >= run.first && at <= run.last
  const inside = together(
    anchors.filter(({ was }) => isInside(was)),
    run,
  )
  const [top, bottom] = [inside[0], inside.at(-1)]
  // One line of many may turn up anywhere.
  if (top && bottom && 3 * inside.length >= [...old.values()].filter(isInside).length) {
    const { first, last } = stretch(run, top, bottom)
    return top.is <= bottom.is
      ? { first: Math.max(0, first), last: Math.min(after.length - 1, last) }
      : undefined
  }

  // Nothing in it says where it is, so all that is around it must be as it was.
  const above = anchors.findLast(({ was }) => was < run.first) ?? { was: -1, is: -1 }
  const below = anchors.find(({ was }) => was > run.last) ?? { was: before.length, is: after.length }
  const found = stretch(run, above, below)
  const around = (lines: readonly string[], start: number, { first, last }: Run, end: number): string =>
    [...lines.slice(start + 1, first), '', ...lines.slice(last + 1, end)].join('\n')
  const isFramed = around(before, above.was, run, below.was) === around(after, above.is, found, below.is)
  return isFramed && found.first <= found.last && found.last - found.first <= reachOf(run) ? found : undefined
}

function onlyOnce(lines: readonly string[]): Map<string, number> {
  const places = new Map<string, number>()
  for (const [at, line] of lines.entries()) places.set(line, places.has(line) ? -1 : at)
  return new Map([...places].filter(([line, at]) => at >= 0 && /[\p{L}\p{N}]/u.test(line)))
}

const reachOf = ({ first, last }: Run): number => 2 * (last - first + 1) + MOST_GROWTH

/** Returns the anchors that went the way that most did. */
function together(anchors: readonly Anchor[], run: Run): Anchor[] {
  const middle = anchors.map(({ is }) => is).sort((a, b) => a - b)[anchors.length >> 1] ?? 0
  return anchors.filter(({ is }) => Math.abs(is - middle) <= reachOf(run))
}

/** Moves a run's start as one anchor moved, and its end as another did. */
function stretch({ first, last }: Run, start: Anchor, end: Anchor): Run {
  return { first: first + start.is - start.was, last: last + end.is - end.was }
}
