import { LIMITS, requireText } from '../limits'

/** Throws if a reason to override was given, and is empty or too long. */
export function checkOverrideReason(reason: string | undefined): void {
  if (reason !== undefined)
    requireText('The reason to override', reason, LIMITS.nameCharacters, '"I was asked to take over"')
}
