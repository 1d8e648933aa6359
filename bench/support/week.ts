import { readFileSync } from 'node:fs'
import type { Beat } from '../../test/support/sessions'

export type WeekSession = { host: string; at: string; branch: string; beats: Beat[] }

/** A week of work, and its labels. A label lists wordings, of which any one will do. */
export type Week = {
  sessions: WeekSession[]
  uncommitted: string[]
  /** The branch that the next agent starts on. */
  branch: string
  /** What the unfinished task is, and what is left of it. */
  task: string[]
  left: string[]
  orders: string[][]
  reversals: Asked[]
  /** Decisions that were never changed, which a later turn must not displace. */
  settled: Asked[]
}

type Asked = { question: string; current: string[] }

/**
 * Reads a week. Each line is a sign and its text, and an indented line goes on from the one before:
 * `session <host> <time> <branch>`, `>` the person, `<` the assistant, `edit`, `plan`, `todo [x] a | [ ] b`,
 * `$` a command that passes, and `!` one that fails, with its output under it. Labels start with `#`.
 */
export function readWeek(file: string): Week {
  const week: Week = {
    sessions: [],
    uncommitted: [],
    branch: 'main',
    task: [],
    left: [],
    orders: [],
    reversals: [],
    settled: [],
  }
  for (const entry of readFileSync(file, 'utf8')
    .trim()
    .split(/\n+(?=\S)/)) {
    const [, sign = '', text = ''] = /^(\S+) (.*)$/s.exec(entry.replaceAll('\n  ', '\n')) ?? []
    const parts = text.split(' | ')
    const asked = { question: parts[0] ?? '', current: parts.slice(1) }
    if (sign === 'session') {
      const [host = '', at = '', branch = ''] = text.split(' ')
      week.sessions.push({ host, at: `${at}:00Z`, branch, beats: [] })
    } else if (sign === 'uncommitted') week.uncommitted = parts
    else if (sign === 'checkout') week.branch = text
    else if (sign === '#task') week.task = parts
    else if (sign === '#left') week.left = parts
    else if (sign === '#order') week.orders.push(parts)
    else if (sign === '#reversal') week.reversals.push(asked)
    else if (sign === '#settled') week.settled.push(asked)
    else week.sessions.at(-1)?.beats.push(toBeat(sign, text))
  }
  return week
}

function toBeat(sign: string, text: string): Beat {
  const [command = '', ...output] = text.split('\n')
  switch (sign) {
    case '>':
      return { person: text }
    case '<':
      return { assistant: text }
    case 'edit':
      return { edit: text }
    case 'plan':
      return { plan: text }
    case 'todo':
      return {
        todos: Object.fromEntries(text.split(' | ').map((task) => [task.slice(4), task.startsWith('[x]')])),
      }
    case '$':
    case '!':
      return { run: command, prints: output.join('\n'), exit: Number(sign === '!') }
    default:
      throw new Error(`A week cannot have a line that starts with "${sign}".`)
  }
}
