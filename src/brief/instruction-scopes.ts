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
  isWorkspace?: boolean
}

/** A team, with the instructions that its hub gave. Only its companion is in the person's own store. */
export type TeamInstructions = { name: string; instructions: string }

const PERSONAL: InstructionScope = { name: 'personal', title: "The person's instructions", advised: 1500 }
const ADVISED_FOR_A_TEAM = 2500
const ADVISED_FOR_A_WORKSPACE = 4000
const ADVISED_IN_ALL = 8000

/** Returns the scopes in the order that they open a brief. */
function instructionScopes(
  workspaces: readonly string[],
  teams: readonly Pick<TeamInstructions, 'name'>[],
): InstructionScope[] {
  return [
    PERSONAL,
    ...teams.map(({ name }) => ({
      name,
      title: `The instructions of team ${name}`,
      advised: ADVISED_FOR_A_TEAM,
    })),
    ...workspaces.map((name) => ({
      name,
      title: `The instructions of workspace ${name}`,
      advised: ADVISED_FOR_A_WORKSPACE,
      isWorkspace: true,
    })),
  ]
}

/** Returns the scope of this name. Throws if there is none. */
export function toInstructionScope(
  typed: string,
  workspaces: readonly string[],
  teams: readonly Pick<TeamInstructions, 'name'>[],
): InstructionScope {
  const scopes = instructionScopes(workspaces, teams)
  const scope = scopes.find(({ name }) => name.toLowerCase() === typed.trim().toLowerCase())
  if (scope) return scope
  throw new KnosError('bad_scope', `"${oneLine(typed, 60)}" is not a scope of instructions.`, {
    hint: `Use one of: ${scopes.map(({ name }) => name).join(', ')}.`,
  })
}

/** Returns the instructions that open a brief, each scope's followed by its companion. */
export function instructionsIn(
  scopes: readonly Scope[],
  teams: readonly TeamInstructions[],
): (Instructions & { title: string })[] {
  const given = teams
    .filter(({ instructions }) => instructions)
    .map(({ name, instructions }) => ({ scope: name, local: false, text: instructions }))
  const stored = [...given, ...scopes.flatMap(readInstructions)]
  return instructionScopes(
    scopes.flatMap(({ workspace }) => workspace ?? []),
    teams,
  ).flatMap(({ name, title }) =>
    stored
      .filter(({ scope }) => scope === name)
      .map((each) => ({ ...each, title: `${title}${each.local ? ' for this machine' : ''}:` })),
  )
}

/** Returns a warning for each length that is past what is advised. */
export function lengthWarnings(
  all: readonly Instructions[],
  workspaces: readonly string[],
  teams: readonly TeamInstructions[],
): string[] {
  const warning = (what: string, some: readonly Instructions[], advised: number): string[] => {
    const length = some.reduce((sum, { text }) => sum + text.length, 0)
    return length > advised
      ? [
          `${what} have ${grouped(length)} characters. Every session pays for them, so try to stay under ${grouped(advised)}.`,
        ]
      : []
  }
  return [
    ...instructionScopes(workspaces, teams).flatMap(({ name, advised }) =>
      warning(
        `The ${name} instructions`,
        all.filter(({ scope }) => scope === name),
        advised,
      ),
    ),
    ...warning('All instructions together', all, ADVISED_IN_ALL),
  ]
}
