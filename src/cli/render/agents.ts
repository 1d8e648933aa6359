import type { Presence } from '../../claims/presence'
import type { HistoryStatus } from '../../store/memory/histories'
import { counted } from '../../text/phrases'
import type { Style } from '../terminal'
import { lines, table } from './layout'

/** Returns "Sessions: 3 from codex.", and a warning if any history could not be read. */
export function renderSessionCounts(histories: readonly HistoryStatus[]): string {
  const counts = histories
    .filter(({ sessions }) => sessions > 0)
    .map(({ sessions, host }) => `${sessions} from ${host}`)
  const unreadable = histories.flatMap((history) => history.unreadable).length
  return lines(
    counts.length > 0 && `Sessions: ${counts.join(', ')}.`,
    unreadable > 0 && `${counted(unreadable, 'history file')} could not be read; \`knos doctor\` says why.`,
  )
}

export function renderHistories(histories: readonly HistoryStatus[]): string {
  return table(
    histories.map(({ host, sessions, turns, lastRead, skipped, silent, unreadable }) => [
      host,
      `${counted(sessions, 'session')}, ${counted(turns, 'turn')}`,
      `last read ${lastRead}`,
      [
        skipped > 0 && `${counted(skipped, 'broken record')} skipped`,
        silent.length > 0 && `${counted(silent.length, 'file')} gave nothing`,
        unreadable.length > 0 && `${counted(unreadable.length, 'file')} unreadable`,
      ]
        .filter(Boolean)
        .join(', '),
    ]),
  )
}

export function renderPresence(presence: readonly Presence[], { dim }: Style): string {
  return table(presence.map(({ path, by, at }) => [path, by, dim(at)]))
}
