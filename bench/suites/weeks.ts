import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Brief } from '../../src/brief/compose-brief'
import { everyAnswer, type Reply } from '../../src/reply'
import { BIN, type Place } from '../../test/support/cli'
import { scratchRepo } from '../../test/support/repo'
import { SESSION_FORMATS } from '../../test/support/sessions'
import type { Row } from '../support/row'
import { scratchPlace } from '../support/subject'
import { node } from '../support/timing'
import type { Week } from '../support/week'
import { readWeek } from '../support/week'

/** For each measure, whether each case was right. */
type Marks = Map<string, boolean[]>

const FEW_TURNS = 3

const MEASURES = {
  task: 'The brief names the unfinished task',
  left: 'It also says what is left of it',
  asked: '"Where did we leave off?" names it',
  order: 'Standing orders in the brief',
  listed: 'Of the orders listed, those that are labelled as standing',
  reversal: 'The current side of a reversal is in the first answer, or the turns that it carries',
  own: "It is in the first answer's own text",
  few: 'That answer carries at most three turns',
  settled: 'A decision that never changed is in the first answer, and not marked as earlier',
}

/** Plays each week in a folder, then scores the brief and the answers. Misses go to stderr. */
export async function run([folder = '', other]: string[]): Promise<Row[]> {
  const score = (bin: string): Marks => {
    const marks: Marks = new Map()
    for (const name of readdirSync(folder).sort())
      for (const [measure, isRight, what] of judge(readWeek(join(folder, name)), bin)) {
        marks.set(measure, [...(marks.get(measure) ?? []), isRight])
        if (!isRight && bin === BIN) console.error(`${name}, ${measure}: ${what}`)
      }
    return marks
  }
  const tally = (marks: boolean[] = []): string => `${marks.filter(Boolean).length} of ${marks.length}`
  const [ours, theirs] = [score(BIN), other === undefined ? undefined : score(other)]
  return Object.entries(MEASURES).map(([measure, work]) => ({
    work,
    knos: tally(ours.get(measure)),
    baseline: theirs ? tally(theirs.get(measure)) : '',
  }))
}

function* judge(week: Week, bin: string): Generator<[keyof typeof MEASURES, boolean, string]> {
  const place = play(week, bin)
  const knos = <Result>(...args: string[]): Result => JSON.parse(node(place, [bin, ...args, '--json']).stdout)
  const flat = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ')
  const has = (text: string, wordings: readonly string[]): boolean =>
    wordings.some((each) => flat(text).includes(flat(each)))
  const textOf = (answers: Reply['answers']): string =>
    everyAnswer(answers)
      .map(({ text }) => text)
      .join('\n')

  // First, so that only the hook has read the sessions.
  const payload = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'next', cwd: place.cwd })
  const brief: string = JSON.parse(node(place, [bin, 'hook', 'claude-code'], payload).stdout)
    .hookSpecificOutput.additionalContext
  yield ['task', has(brief, week.task), brief]
  yield ['left', has(brief, week.task) && has(brief, week.left), brief]
  for (const order of week.orders) yield ['order', has(brief, order), order.join()]
  for (const { text } of knos<Partial<Brief>>('brief').orders ?? [])
    yield ['listed', has(text, week.orders.flat()), text]

  const { answers, message } = knos<Reply>('ask', 'Where did we leave off?')
  yield ['asked', has(`${textOf(answers)} ${message}`, week.task), textOf(answers)]
  for (const { question, current } of week.reversals) {
    const first = knos<Reply>('ask', question).answers.slice(0, 1)
    yield ['reversal', has(textOf(first), current), `${question} → ${textOf(first)}`]
    yield ['own', has(first[0]?.text ?? '', current), question]
    yield ['few', everyAnswer(first).length - 1 <= FEW_TURNS, question]
  }
  for (const { question, current } of week.settled) {
    const first = everyAnswer(knos<Reply>('ask', question).answers.slice(0, 1))
    const standing = first.filter(({ bearing }) => bearing !== 'earlier')
    yield ['settled', standing.some(({ text }) => has(text, current)), question]
  }
}

/** Makes a repo that knos has read, and then holds the week's sessions in it. */
function play({ sessions, uncommitted, branch }: Week, bin: string): Place {
  const edited = sessions.flatMap(({ beats }) => beats.flatMap((beat) => ('edit' in beat ? [beat.edit] : [])))
  const repo = scratchRepo(Object.fromEntries(edited.map((path) => [path, '\n'])))
  const place = scratchPlace(repo.root)
  for (const name of new Set(sessions.map((each) => each.branch)))
    if (name !== 'main') repo.git('branch', name)
  repo.git('switch', '-q', branch)
  node(place, [bin, 'point'])
  for (const { host, beats, ...session } of sessions) {
    const format = SESSION_FORMATS.find((each) => each.host === host)
    if (!format) throw new Error(`No history can be written for ${host}.`)
    const placed = beats.map((beat) => ('edit' in beat ? { edit: join(repo.root, beat.edit) } : beat))
    format.write(place.home, { ...session, directory: repo.root, beats: placed })
  }
  repo.write(Object.fromEntries(uncommitted.map((path) => [path, '\n\n'])))
  return place
}
