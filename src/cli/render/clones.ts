import type { PointParameters, PointResult } from '../../actions/point'
import { describeRelative } from '../../project/relatives'
import { counted } from '../../text/phrases'
import { lines } from './layout'

/** Returns what `--join` or `--split` did. */
export function renderRegrouping(
  { join, split }: PointParameters,
  { moved }: Pick<PointResult, 'moved'>,
): string {
  if (!moved)
    return join ? 'They already use one memory.' : split ? 'This clone already has its memory to itself.' : ''
  const { facts, turns, exemptionsLeft, alarmsLeft } = moved
  const what = `${counted(facts, 'fact')} and ${counted(turns, 'turn')}`
  return lines(
    split
      ? `This clone now has a memory of its own, with its ${what}.`
      : `The two memories are now one. ${what} moved, and stay out of any share until it is made again.`,
    exemptionsLeft.length > 0 &&
      `These exemptions could expose something, so add again those that you want with \`knos private\`: ${exemptionsLeft.join(' ')}`,
    alarmsLeft.length > 0 &&
      `These false alarms stay hidden until you clear them again with \`knos private --allow\`: ${alarmsLeft.join(' ')}`,
  )
}

/** Returns which clones use a memory, and which memories are kept apart from it. */
export function renderClones({ clones, relatives }: Pick<PointResult, 'clones' | 'relatives'>): string {
  return lines(
    clones.length > 0 &&
      `It has one memory with ${clones.join(', ')}. If this is another project: knos point --split`,
    ...relatives.filter(({ relation }) => relation !== 'split').map(describeRelative),
  )
}
