import { KnosError } from '../../errors'

/** Puts one addition into a file's text, and takes it out again. Undefined stands for a missing file. */
export type Editor = {
  /** Returns the text with the addition, which is the same text if it was there already. */
  add: (text: string | undefined) => string
  /** Returns the text without it. `original` is the text before knos first wrote, or '' if unknown. */
  remove: (text: string, original: string) => string | undefined
}

/** Returns the error for a file that knos will not change. */
export function refusal(
  file: string,
  reason: string,
  hint = 'Mend the file, then run this again.',
): KnosError {
  return new KnosError('bad_config', `${file} was left as it is: ${reason}.`, { hint })
}
