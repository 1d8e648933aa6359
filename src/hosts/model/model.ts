import type { Environment, Machine } from '../../machine'
import type { Json } from '../json'

/** One question for a model, which must answer in JSON that fits the schema. */
export type Question = {
  instructions: string
  prompt: string
  schema: Json
  /** By default, the one that the person's client uses. */
  model?: string | undefined
}

/** `dollars` is there only if the client works it out. */
export type Usage = { inputTokens: number; outputTokens: number; dollars?: number }

/** Nothing in `answer` has been checked. A call that failed may have cost something too. */
export type ModelReply = { usage?: Usage | undefined } & ({ answer: unknown } | { failure: string })

export type Output = { ok: boolean; stdout: string; stderr: string }

/** A host's command-line program, for the length of one call. */
export type Client = {
  machine: Machine
  /** Where it runs: a throwaway folder, which is removed afterwards. */
  folder: string
  run(args: readonly string[], options?: { input?: string; env?: Environment }): Promise<Output>
}

/** Asks under the person's login, with no tools, hooks, MCP servers or project instructions, and leaves no transcript. */
export type AskSealed = (client: Client, question: Question) => Promise<ModelReply>

/** How a host's model is reached. */
export type ModelAccess = {
  program: string
  load: () => Promise<{ askSealed: AskSealed }>
  loadWorker: () => Promise<Worker>
}

/** Set for a client that knos started, so that a hook which runs there all the same starts no other. */
export const SEALED_VARIABLE = 'KNOS_SEALED'

/** A piece of work for an agent, in the client's folder. */
export type Assignment = {
  prompt: string
  model?: string | undefined
  /** The starts of commands that it may run without asking. */
  allow: readonly string[]
  /** Where to stop, for a client that counts its cost. */
  dollars: number
  /** The only MCP server that it gets, and what it is told at the start. */
  memory?:
    | { server: { command: string; args: string[]; env: Record<string, string> }; brief: string }
    | undefined
}

/** `cutShort` says which limit ended it. A `failure` is the client's, such as a lost login, and not the work's. */
export type WorkReport = { turns: number; usage: Usage; cutShort?: string } | { failure: string }

/** Works under the person's login, with none of their hooks, skills or MCP servers, and leaves no transcript. */
export type DoTask = (client: Client, assignment: Assignment) => Promise<WorkReport>

/** `limitsCost` says whether it heeds an assignment's `dollars`. */
export type Worker = { doTask: DoTask; limitsCost: boolean }
