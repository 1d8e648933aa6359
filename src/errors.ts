import { withoutInviteCodes } from './text/invite-frame'

export type KnosErrorOptions = {
  /** What to do next, as one sentence. */
  hint: string
  cause?: unknown
}

/** A failure that a person can act on. Entry points render it; nothing else prints. */
export class KnosError extends Error {
  override readonly name: string = 'KnosError'
  /** A stable snake_case name for programs to match on. */
  readonly code: string
  readonly hint: string

  constructor(code: string, message: string, { hint, cause }: KnosErrorOptions) {
    // Errors quote what was typed, and a code can be pasted anywhere.
    super(withoutInviteCodes(message), { cause })
    this.code = code
    this.hint = withoutInviteCodes(hint)
  }
}

/** Returns the `code` of a Node or SQLite error, or '' for anything else. */
export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : ''
}

/** Returns whether a write failed because the disk is full, failing or read-only. */
export function isDiskRefusal(error: unknown): boolean {
  return ['disk_full', 'not_writable'].includes(toKnosError(error).code)
}

/** Runs a write that can be done without. Returns undefined if the disk would not take it. */
export function unlessDiskRefuses<Result>(write: () => Result): Result | undefined {
  try {
    return write()
  } catch (error) {
    if (isDiskRefusal(error)) return undefined
    throw error
  }
}

/** Returns the message of any thrown value. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Returns any thrown value as a KnosError, naming the cause where the system gave one. */
export function toKnosError(error: unknown): KnosError {
  if (error instanceof KnosError) return error
  const code = errorCode(error)
  const detail = messageOf(error).split('\n')[0]
  const explain = (name: string, message: string, hint: string): KnosError =>
    new KnosError(name, `${message} (${detail}).`, { hint, cause: error })

  if (/^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR)/.test(code))
    return explain('disk_full', 'The disk is full or failing', 'Free some space, then try again.')
  if (/^(EACCES|EPERM|EROFS|SQLITE_READONLY|SQLITE_CANTOPEN|SQLITE_PERM)/.test(code))
    return explain(
      'not_writable',
      'knos cannot write to its folder',
      'Make the folder and its files writable, or set KNOS_HOME to one that is.',
    )
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code))
    return explain('store_damaged', 'A knos database is damaged', 'Run `knos doctor` to see which one.')
  if (code.startsWith('SQLITE_BUSY'))
    return explain('store_busy', 'Another knos process is still writing', 'Try again in a moment.')
  return explain('unexpected', 'Something unexpected went wrong', 'Run it again with --verbose for details.')
}
