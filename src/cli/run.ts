import type { Command } from 'commander'
import { toKnosError } from '../errors'
import { describeNews } from '../text/claim-notes'
import { printableJson } from '../text/printable'
import type { Body, Outcome } from './command'
import { Terminal } from './terminal'

type GlobalOptions = { json?: boolean; C?: string; verbose?: boolean; network?: string; rpcUrl?: string }

/** Returns commander's action for a command whose body loads only when it is run. */
export function run<Options>(load: () => Promise<{ body: Body<Options> }>): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals<GlobalOptions & Record<string, unknown>>()
    const terminal = new Terminal(process.env)
    const report = ({ data, text, failed, trouble }: Outcome): void => {
      if (trouble) terminal.error(trouble)
      for (const news of describeNews(Object(data))) terminal.notice(news)
      const shown = options.json ? printableJson(data) : text(terminal.style)
      if (shown) terminal.print(shown)
      if (failed) process.exitCode = 1
    }
    try {
      const [{ body }, { createContext }] = await Promise.all([load(), import('../access/context')])
      const context = createContext({
        cwd: options.C,
        machine: { env: environmentWith(options) },
        onProgress: (progress) => terminal.progress(progress),
        onNotice: (notice) => terminal.notice(notice),
      })
      const args = (this.processedArgs as unknown[]).flat().filter((arg) => typeof arg === 'string')
      const result = await body({ context, args, options: options as Options, terminal, report }).finally(
        context.close,
      )
      if (result) report(result)
    } catch (error) {
      fail(terminal, error, options)
    } finally {
      terminal.settle()
    }
  }
}

/** The same for a command that reports on one repo. In the folder above a workspace, it reports on each. */
export function runInEach<Options>(
  load: () => Promise<{ body: Body<Options> }>,
): (this: Command) => Promise<void> {
  return run<Options>(async () => {
    const [{ body }, { acrossWorkspace }] = await Promise.all([load(), import('./in-each-repo')])
    return { body: acrossWorkspace(body) }
  })
}

/** The same for a command that can change what a team is shown. It fails if a removal does not reach the hub. */
export function runAndSend<Options>(
  load: () => Promise<{ body: Body<Options> }>,
): (this: Command) => Promise<void> {
  return run<Options>(async () => {
    const [{ body }, { sendChanges }] = await Promise.all([load(), import('../actions/teams/send-changes')])
    return {
      async body(invocation): Promise<Outcome | undefined> {
        const result = await body(invocation)
        const trouble = await sendChanges(invocation.context).then(() => undefined, toKnosError)
        if (!trouble) return result
        if (!result) throw trouble
        const { code, message, hint } = trouble
        return { ...result, data: { ...result.data, error: { code, message, hint } }, failed: true, trouble }
      },
    }
  })
}

/** Says what happened and what to do next, and makes the process exit 1. */
export function fail(terminal: Terminal, thrown: unknown, { json, verbose = false }: GlobalOptions): void {
  const error = toKnosError(thrown)
  const { code, message, hint } = error
  terminal.error(error)
  if (verbose) terminal.trace(error)
  if (json) terminal.print(printableJson({ error: { code, message, hint } }))
  process.exitCode = 1
}

/** The network flags are the same settings as the variables, so they travel the same way. */
function environmentWith({ network, rpcUrl }: GlobalOptions): NodeJS.ProcessEnv {
  if (network === undefined && rpcUrl === undefined) return process.env
  return {
    ...process.env,
    ...(network !== undefined && { KNOS_NETWORK: network }),
    ...(rpcUrl !== undefined && { KNOS_RPC_URL: rpcUrl }),
  }
}

/** Gathers a flag that may be given more than once. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}
