import { KnosError } from '../errors'
import type { Instructions } from '../store/memory/instructions'
import { readInstructions } from '../store/memory/instructions'
import type { Scope } from '../store/memory/scope'
import { grouped, oneLine } from '../text/phrases'

/** Whose instructions they are. */
export type InstructionScope = {
  name: string
  /** How the brief introduces them. */
  title: string
  /** Past this many characters, with their companion, the person is warned. */
  advised: number
}

/** In the order that they open a brief. */
export const INSTRUCTION_SCOPES: readonly InstructionScope[] = [
  { name: 'personal', title: "The person's instructions", advised: 1500 },
]

const ADVISED_IN_ALL = 8000

/** Returns the scope of this name. Throws if there is none. */
export function toInstructionScope(typed: string): InstructionScope {
  const scope = INSTRUCTION_SCOPES.find(({ name }) => name === typed.trim().toLowerCase())
  if (scope) return scope
  throw new KnosError('bad_scope', `"${oneLine(typed, 60)}" is not a scope of instructions.`, {
    hint: `Use one of: ${INSTRUCTION_SCOPES.map(({ name }) => name).join(', ')}.`,
  })
}

/** Returns the instructions that open a brief, each scope's followed by its companion. */
export function instructionsIn(scopes: readonly Scope[]): (Instructions & { title: string })[] {
  const stored = scopes.flatMap(readInstructions)
  return INSTRUCTION_SCOPES.flatMap(({ name, title }) =>
    stored
      .filter(({ scope }) => scope === name)
      .map((each) => ({ ...each, title: `${title}${each.local ? ' for this machine' : ''}:` })),
  )
}

/** Returns a warning for each length that is past what is advised. */
export function lengthWarnings(all: readonly Instructions[]): string[] {
  const warning = (what: string, some: readonly Instructions[], advised: number): string[] => {
    const length = some.reduce((sum, { text }) => sum + text.length, 0)
    return length > advised
      ? [
          `${what} have ${grouped(length)} characters. Every session pays for them, so try to stay under ${grouped(advised)}.`,
        ]
      : []
  }
  return [
    ...INSTRUCTION_SCOPES.flatMap(({ name, advised }) =>
      warning(
        `The ${name} instructions`,
        all.filter(({ scope }) => scope === name),
        advised,
      ),
    ),
    ...warning('All instructions together', all, ADVISED_IN_ALL),
  ]
}
