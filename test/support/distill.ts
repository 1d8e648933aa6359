import { setTimeout as pause } from 'node:timers/promises'
import type { Answer } from '../../src/distill/prompt'

/** One line of what knos sends: a turn or a known fact, under its label. */
export type Line = { turn?: string; fact?: string; speaker?: string; text: string }

export const linesOf = (prompt: string): Line[] => prompt.split('\n').map((line) => JSON.parse(line))

export const answerWith = (parts: Partial<Answer> = {}): Answer => ({
  facts: [],
  merges: [],
  retirements: [],
  ...parts,
})

/** The label of the turn, or known fact, that has these words. */
export function labelOf(lines: Line[], words: string, sort: 'turn' | 'fact' = 'turn') {
  return lines.find((line) => line[sort] && line.text.includes(words))?.[sort] ?? 'none'
}

/** A fact as a model would give it, citing the turn that has the quote. */
export function quoting(lines: Line[], quote: string, text = quote): Answer['facts'][number] {
  return { turn: labelOf(lines, quote), quote, text, kind: 'decision' }
}

/** A model that makes a fact of the first line of each turn of the person's. */
export const parrot = (lines: Line[]) =>
  answerWith({
    facts: lines
      .filter(({ speaker }) => speaker === 'person')
      .map(({ text }) => quoting(lines, text.split('\n')[0])),
  })

export const never = () => new Promise<never>(() => {})

/** Settles once something that another process does has happened. */
export async function until(hasHappened: () => unknown) {
  while (!(await hasHappened())) await pause(50)
}
