import { errorCode, messageOf } from '../../errors'
import type { Checkout } from '../../project/project'
import { type HistoryMark, readHistoryMark } from '../../store/memory/histories'
import type { Placed } from './attribute'
import { type Attribution, attribute } from './attribute'
import type { ChangedFile } from './changed-files'
import type { RepoRoots } from './repo-roots'
import { wholeExchanges } from './whole-exchanges'

/** Events, with the mark to save in the same write. A touch's path is the one that it rests on. */
export type Stretch<Event = Placed> = { events: Event[]; mark: HistoryMark }

/** Yields what is new in one history file. A file that cannot be read is noted, and stops no other. */
export function* readFile(
  { machine, store }: Checkout,
  { host, reader, file, stamp }: ChangedFile,
  attribution: Attribution & { thorough: boolean },
): Generator<Stretch> {
  const blank: HistoryMark = {
    file,
    part: '',
    host,
    stamp,
    elsewhere: false,
    bookmark: '',
    silent: false,
    skipped: 0,
  }
  let isDatabase = true
  let isWaiting = false
  try {
    for (const transcript of reader(file, {
      machine,
      likelyDirectories: attribution.roots.folders,
    })) {
      const { part } = transcript
      const saved = readHistoryMark(store, file, part?.id ?? '')
      isDatabase = part !== undefined
      if (saved?.elsewhere && !attribution.thorough) continue
      const current = part?.stamp() ?? stamp
      if (saved?.stamp === current) continue
      for (const { events, end, lostRoot, ...progress } of wholeExchanges(
        attribute(
          transcript,
          { bookmark: saved?.bookmark ?? '', wasElsewhere: Boolean(saved?.elsewhere) },
          attribution,
        ),
      )) {
        isWaiting ||= end === 'waiting'
        const mark = {
          ...blank,
          ...progress,
          part: part?.id ?? '',
          stamp: end && end !== 'waiting' ? current : '',
          elsewhere: end === 'elsewhere',
          // An editor keeps a row for every chat that was opened and never used.
          silent: end === 'silent' && !part,
        }
        const roots = attribution.roots.including(lostRoot)
        yield { events: events.flatMap((event) => inRepo(event, roots)), mark }
      }
    }
    if (isDatabase) yield { events: [], mark: { ...blank, stamp: isWaiting ? '' : stamp } }
  } catch (cause) {
    const error = messageOf(cause)
    // A lock passes, and mending permissions leaves the stamp as it was.
    const mayPass = /^(SQLITE_(BUSY|CANTOPEN|READONLY|IOERR)|E[A-Z]+$)/.test(errorCode(cause))
    const bookmark = readHistoryMark(store, file, '')?.bookmark ?? ''
    yield { events: [], mark: { ...blank, bookmark, error, stamp: mayPass ? '' : stamp } }
  }
}

/** Returns an event with its clone, and a touch once for each path that it rests on. */
function inRepo(event: Placed, { restsOn, cloneAt }: RepoRoots): Placed[] {
  if (event.type === 'output') return [event]
  const { number = 0, since = 0 } = cloneAt(event.directory) ?? {}
  if (event.type !== 'touch') return event.at > since || since === 0 ? [{ ...event, clone: number }] : []
  // Kept even from before this repo had the folder: a session that goes on has seen those files.
  const clone = Math.max(number, cloneAt(event.path)?.number ?? 0)
  return restsOn(event.path).map((path) => ({ ...event, path, clone }))
}
