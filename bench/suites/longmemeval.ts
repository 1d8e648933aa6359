import { PlainFts } from '../../src/store/plain-fts'
import { type Beat, writeClaudeSession } from '../../test/support/sessions'
import { readRecords } from '../support/json-lines'
import { percent, type Row } from '../support/row'
import { scratchPlace, search, withAgent } from '../support/subject'

type Turn = { role: string; content: string; has_answer?: boolean }
export type Case = {
  question: string
  question_date: string
  answer_session_ids: string[]
  haystack_dates: string[]
  haystack_session_ids: string[]
  haystack_sessions: Turn[][]
}
/** A turn that was found: the position of its session, and its text or a window of it. */
export type Found = { session: number; text: string }

/** Asks each LongMemEval question over its own haystack, written as Claude Code histories. */
export async function run([path = '']: string[]): Promise<Row[]> {
  const knos: Score[] = []
  const plain: Score[] = []
  for (const item of readRecords<Case>(path)) {
    const place = scratchPlace()
    writeHaystack(item, place.home, place.cwd)
    // as_of sets the day that "last week" counts from. It is the end of that day, so no session is left out.
    const asked = { limit: 50, as_of: toIso(item.question_date).slice(0, 10) }
    const { answers } = await withAgent(place, (agent) => search(agent, item.question, asked))
    knos.push(
      score(
        item,
        answers.map(({ source, text }) => ({ session: Number(source.ref), text })),
      ),
    )

    const turns = item.haystack_sessions.flatMap((said, session) =>
      said.map(({ content }) => ({ session, text: content })),
    )
    plain.push(
      score(
        item,
        new PlainFts(turns.map(({ text }) => text))
          .search(item.question, 50)
          .flatMap((at) => turns[at] ?? []),
      ),
    )
  }
  const row = (work: string, measure: keyof Score): Row => {
    const [ours, theirs] = [knos, plain].map((scores) => {
      const values = scores.map((each) => each[measure]).filter((value) => !Number.isNaN(value))
      return percent(
        values.reduce((sum, value) => sum + value, 0),
        values.length,
      )
    })
    return {
      work: `LongMemEval-S, ${knos.length} questions: ${work}`,
      knos: ours ?? '',
      baseline: `FTS5 ${theirs}`,
    }
  }
  return [
    row('a gold session among the top 5 sessions', 'sessions'),
    row('a gold session among the top 5 answers', 'answers'),
    row('gold turns in the top 10', 'turns'),
  ]
}

export function writeHaystack(item: Case, home: string, directory: string): void {
  item.haystack_sessions.forEach((turns, session) => {
    const beats = turns.map(
      ({ role, content }): Beat => (role === 'user' ? { person: content } : { assistant: content }),
    )
    // Named by position: the data set's own ids give the gold sessions away.
    writeClaudeSession(home, {
      directory,
      id: String(session),
      at: toIso(item.haystack_dates[session] ?? ''),
      beats,
    })
  })
}

type Score = { sessions: number; answers: number; turns: number }

export function score(item: Case, found: readonly Found[]): Score {
  const isGold = (session: number): boolean =>
    item.answer_session_ids.includes(item.haystack_session_ids[session] ?? '')
  const sessions = found.map(({ session }) => session)
  const gold = item.haystack_sessions.flatMap((turns, session) =>
    turns.filter((turn) => turn.has_answer).map((turn) => ({ ...turn, session })),
  )
  const inTopTen = gold.filter((turn) =>
    found.slice(0, 10).some(({ session, text }) => session === turn.session && turn.content.includes(text)),
  )
  return {
    sessions: Number([...new Set(sessions)].slice(0, 5).some(isGold)),
    answers: Number(sessions.slice(0, 5).some(isGold)),
    turns: inTopTen.length / gold.length,
  }
}

/** From "2023/05/30 (Tue) 23:42". */
export function toIso(date: string): string {
  return `${date.slice(0, 10).replaceAll('/', '-')}T${date.slice(-5)}:00Z`
}
