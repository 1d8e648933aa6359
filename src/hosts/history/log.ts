import type { Json } from '../json'
import type { SessionEvent, Step, Transcript } from './history'
import { bytesAt, jsonLines } from './json-lines'
import type { LookBack } from './look-back'
import { lookBackIn } from './look-back'
import { digest, type Scene, step } from './scene'

const FINGERPRINT_BYTES = 512
/** A long run of tool output still yields a step now and then, so that the caller can stop or save. */
const QUIET_BYTES = 1024 * 1024

type Place<State> = { offset: number; fingerprint: string; scene: State }

/** Returns the transcript in a JSON Lines file that grows at its end. */
export function logTranscript<State extends Scene>(
  file: string,
  open: () => State,
  interpret: (record: Json, scene: State, log: LookBack) => SessionEvent[],
): Transcript {
  return {
    *read(cursor): Generator<Step> {
      const head = bytesAt(file, 0, FINGERPRINT_BYTES)
      const fingerprint = (offset: number): string => digest(head.toString('latin1', 0, offset))
      const saved = cursor ? (JSON.parse(cursor) as Place<State>) : undefined
      const resumes = saved && saved.fingerprint === fingerprint(saved.offset) && endsLine(file, saved.offset)
      const place = resumes ? saved : { offset: 0, fingerprint: '', scene: open() }
      let end = place.offset
      let skipped = 0
      const stepToEnd = (events: SessionEvent[]): Step => {
        if (place.offset < FINGERPRINT_BYTES) place.fingerprint = fingerprint(end)
        place.offset = end
        return step(place, events, skipped)
      }
      const log = lookBackIn(file)
      for (const line of jsonLines(file, place.offset)) {
        const { directory } = place.scene
        log.pass(line.records, end, line.end)
        const events = line.records.flatMap((record) => interpret(record, place.scene, log))
        end = line.end
        if (line.broken) skipped++
        if (events.length === 0 && directory === place.scene.directory && end - place.offset < QUIET_BYTES)
          continue
        yield stepToEnd(events)
        skipped = 0
      }
      if (end > place.offset) yield stepToEnd([])
    },
  }
}

/** A file that was cut short or rewritten is unlikely to have a line end where the last read stopped. */
function endsLine(file: string, offset: number): boolean {
  return (
    file.endsWith('.zst') || /[\n}]\0?$/.test(bytesAt(file, Math.max(0, offset - 2), 2).toString('latin1'))
  )
}
