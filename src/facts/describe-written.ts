import type { Passage } from '../store/memory/passage'
import { oneLine } from '../text/phrases'
import type { Written } from './write-fact'

/** Enough to judge by, where the writer has to. */
const QUOTED = { retired: 80, open: 200 }

/** Returns, a line each, what a write did to other facts and what it left open, with how this writer can settle that. */
export function describeWritten(
  { id, superseded, conflicts }: Pick<Written, 'id' | 'superseded' | 'conflicts'>,
  nearby: readonly Passage[],
  isAgent: boolean,
): string[] {
  const open = (old: Passage): string =>
    `${old.id} ("${oneLine(old.text, QUOTED.open)}"); both are kept. To settle it: knos facts supersede ${old.id} ${id}`
  const lines = [
    ...superseded.map(
      (old) =>
        `It replaces ${old.id} ("${oneLine(old.text, QUOTED.retired)}"). To undo: knos facts restore ${old.id}`,
    ),
    ...conflicts.map((old) => `It may conflict with ${open(old)}`),
    ...nearby.map((old) => `It may replace ${open(old)}`),
  ]
  if (isAgent && conflicts.length + nearby.length > 0)
    lines.push(
      'If any of those is no longer true, call remember again with the same fact and its id in `supersedes`.',
    )
  return lines
}
