import { KnosError } from '../errors'
import { LIMITS, requireText } from '../limits'
import { printableLine } from '../text/printable'
import { HOUR, MINUTE, parseMoment, readDuration, SECOND } from '../text/time'

/** What a person may say of a run, as they typed it. */
export type TypedSettings = {
  /** The host whose program is called. */
  agent?: string | undefined
  model?: string | undefined
  /** A date, or a span back from now. */
  since?: string | undefined
  /** For one call, such as `90s`. */
  timeout?: string | undefined
}

export type Settings = { model: string | undefined; since: number; timeout: number }

const USUAL_TIMEOUT_MS = 5 * MINUTE
const USUAL_SINCE = '30d'

/** Returns the settings that were meant. Throws if one cannot be read. */
export function readSettings(typed: TypedSettings, now: number): Settings {
  const timeout = typed.timeout === undefined ? USUAL_TIMEOUT_MS : (readDuration(typed.timeout) ?? 0)
  if (timeout < SECOND || timeout > HOUR)
    throw new KnosError(
      'bad_option',
      `"${printableLine(typed.timeout ?? '', 60)}" is not a time from 1s to 1h.`,
      {
        hint: 'Write it as --timeout 90s or --timeout 10m.',
      },
    )
  return {
    model:
      typed.model === undefined
        ? undefined
        : requireText('The model', typed.model, LIMITS.nameCharacters, 'sonnet'),
    since: parseMoment(typed.since ?? USUAL_SINCE, { now, edge: 'start' }),
    timeout,
  }
}
