import { shortSessionRef } from '../search/look-up-session'
import type { Passage } from '../store/memory/passage'
import type { Scope } from '../store/memory/scope'
import { oneLine } from '../text/phrases'
import { printableLine } from '../text/printable'
import { isoDay, isoTime } from '../text/time'
import { excerpt, failureLine } from './excerpt'
import { isAfter } from './recap'
import type { SessionSummary } from './session-summary'
import type { Stop } from './where-stopped'

/** One line on where work stopped, and what it quotes or lists. */
export type StopLine = { text: string; quotes?: Passage; files?: string[] }

/** How many characters or items each line gets at the usual budget. */
const ROOM = {
  note: 400,
  request: 280,
  opening: 200,
  reply: 420,
  plan: 240,
  todos: 400,
  failure: 280,
  since: 130,
  files: 10,
}

/** Returns the heading of the lines: which branch, and which session. */
export function stopTitle(scope: Scope, { branch, main }: Stop): string {
  const here = branch === undefined ? '' : ` on ${branch}`
  if (!main) return printableLine(`Where work stopped${here}:`, 200)
  const { host, at } = main.last
  const session = `${host} session ${shortSessionRef(scope, main.session)}, ${isoTime(at).slice(0, 16).replace('T', ' ')} UTC`
  const isElsewhere = main.branch !== null && main.branch !== branch
  const title = isElsewhere
    ? `${here && `No session has ended${here}. `}Where work stopped on ${main.branch}`
    : `Where work stopped${main.branch === null ? '' : here}`
  return printableLine(`${title} (${session}):`, 400)
}

/** Returns the lines on where work stopped, in the order to read them. `scale` widens or narrows each quotation. */
export function stopLines({ notes, main, since, uncommitted }: Stop, scale: number): StopLine[] {
  const room = (name: keyof typeof ROOM): number => Math.ceil(ROOM[name] * scale)
  const line = (label: string, quotes: Passage | undefined, words: (text: string) => string): StopLine[] =>
    quotes ? [{ text: `${label}: ${words(quotes.text)} (${quotes.id})`, quotes }] : []
  const quote =
    (name: keyof typeof ROOM) =>
    (text: string): string =>
      `"${excerpt(text, room(name))}"`

  const { opening, request, reply, plan, todos, open = [], failure, edited = [], outcome } = main ?? {}
  const isAnswered = !request || (reply !== undefined && isAfter(reply, request))
  const replied = line(isAnswered ? 'Closing reply' : 'Reply before that', reply, quote('reply'))
  const list = (label: string, paths: readonly string[]): StopLine[] => {
    const named = paths.slice(0, room('files')).map((path) => printableLine(path, 120))
    const more = paths.length > named.length ? `, and ${paths.length - named.length} more` : ''
    return paths.length > 0 ? [{ text: `${label}: ${named.join(', ')}${more}` }] : []
  }
  // What that session edited comes first, in case the list is cut.
  const files = uncommitted.toSorted((a, b) => Number(edited.includes(b)) - Number(edited.includes(a)))
  return [
    ...notes.flatMap((note) => line(`Note from ${note.author}, ${isoDay(note.at)}`, note, quote('note'))),
    ...line('First request', opening?.id === request?.id ? undefined : opening, quote('opening')),
    ...line(isAnswered ? 'Last request' : 'Last request, with no reply', request, quote('request')),
    ...replied,
    ...line('Plan', todos || outcome === 'answered' ? undefined : plan, quote('plan')),
    ...line('Open to-dos', todos, () =>
      printableLine(open.map((task) => `[ ] ${task}`).join(' '), room('todos')),
    ),
    ...line('Failed, and not seen to pass since', failure, (text) => failureLine(text, room('failure'))),
    ...list('Uncommitted now', files).map((each) => ({ ...each, files: files.slice(0, room('files')) })),
    ...list(
      files.some((path) => edited.includes(path)) ? 'It also edited' : 'It edited',
      edited.filter((path) => !files.includes(path)),
    ),
    ...line('Asked since, in a session that edited nothing', since?.request, quote('since')),
  ]
}

/** Returns the line for another session that was left unfinished. */
export function unfinishedLine({ ref, host, branch, at, request, outcome, detail }: SessionSummary): string {
  const text = `${branch ? `${branch}: ` : ''}"${oneLine(request, 100)}"; ${outcome}: ${excerpt(detail, 160)}`
  return printableLine(`${text} (${host} session ${ref}, ${at.slice(0, 10)})`, 600)
}
