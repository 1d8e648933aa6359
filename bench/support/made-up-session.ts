import { join } from 'node:path'
import { appendRecords } from '../../test/support/sessions'

export const TURNS_PER_SESSION = 100
export const WORDS_PER_TURN = 30

/** Writes one Claude Code session of made-up turns, numbered from `first`. It begins by reading `file`, if given. */
export function writeSession(
  { home, cwd, file }: { home: string; cwd: string; file?: string },
  first: number,
  turn: (number: number) => string,
  length: number = TURNS_PER_SESSION,
): void {
  const records = Array.from({ length }, (_, step) => {
    const [number, role] = [first + step, step % 2 === 0 ? 'user' : 'assistant']
    const timestamp = new Date(Date.UTC(2026, 0) + number * 1000).toISOString()
    const reads =
      file && step === 1 ? [{ type: 'tool_use', name: 'Read', input: { file_path: join(cwd, file) } }] : []
    return {
      type: role,
      uuid: `turn-${number}`,
      sessionId: `session-${first}`,
      cwd,
      timestamp,
      message: { role, content: [{ type: 'text', text: turn(number) }, ...reads] },
    }
  })
  appendRecords(
    join(home, '.claude/projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'), `session-${first}.jsonl`),
    ...records,
  )
}
