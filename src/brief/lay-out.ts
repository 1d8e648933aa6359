import { fit, type Section } from './fit-budget'
import type { Listing } from './listing'
import { usualBudgetWith } from './sections'

export type Contents = {
  instructions: readonly (Section & { scope: string })[]
  opening: string | undefined
  parts: Record<string, Section>
  budget: number | undefined
  ceiling: number
}

export type LaidOut = {
  text: string
  /** Whose instructions open the text. */
  instructions: string[]
  truncated: boolean
  leftOut: string[]
  /** Returns the items of a part that the text had room for. */
  shown<Item>(part: Listing<Item>): Item[]
}

/** Returns a brief's text, cut to its budget, and what went into it. */
export function layOut({ instructions, opening, parts, budget, ceiling }: Contents): LaidOut {
  const { text, taken, leftOut } = fit(
    [
      ...instructions,
      { name: 'the opening', title: '', line: (at) => [opening][at], pace: 1 },
      ...Object.values(parts),
    ],
    Math.min(ceiling, budget ?? usualBudgetWith(instructions)),
  )
  return {
    text,
    instructions: [...new Set(instructions.filter((each) => taken.get(each)).map(({ scope }) => scope))],
    truncated: leftOut.length > 0,
    leftOut,
    shown: (part) => part.items(taken.get(part) ?? 0),
  }
}
