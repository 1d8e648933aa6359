import { type Context, createContext } from '../../src/access/context'
import { ask } from '../../src/actions/ask'
import { type Files, scratchRepo } from './repo'
import { type ScratchMachine, scratchMachine } from './scratch'

/** The same context, as an agent of this name. */
export function asAgent(context: Context, name = 'agent'): Context {
  return { ...context, caller: { kind: 'agent', agent: { id: name, name } } }
}

const opened: Context[] = []

export function closeScratchProjects() {
  for (const context of opened.splice(0)) context.close()
}

/** Spares the projects made so far from `closeScratchProjects`. */
export function keepScratchProjects() {
  opened.length = 0
}

/** A real repo on a scratch machine, with contexts for its owner and an agent, and a place for `knos`. */
export function scratchProject(
  files: Files = { 'README.md': '# Shop\n' },
  machine: ScratchMachine = scratchMachine(),
) {
  const repo = scratchRepo(files)
  const owner = createContext({ cwd: repo.root, machine })
  opened.push(owner)
  return { repo, machine, owner, agent: asAgent(owner), place: { cwd: repo.root, env: machine.env } }
}

/** The text of each answer to a question. */
export async function textsOf(context: Context, question: string) {
  return (await ask(context, { question, limit: 50 })).answers.map(({ text }) => text)
}

/** The ref of each answer to a question. */
export async function refsOf(context: Context, question: string) {
  return (await ask(context, { question, limit: 50 })).answers.map(({ source }) => source.ref)
}
