import { type ChildProcess, spawn } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { KnosError } from '../errors'
import type { Environment } from '../machine'
import { connectStdio, type McpConnection } from '../mcp-client/connect'

/** One person's machine, in a throwaway folder. */
export type ScratchHome = {
  name: string
  /** Runs a command, and returns what it printed. Throws if it fails. */
  knos(...args: string[]): Promise<string>
  /** Starts a command that goes on running, and returns the JSON that it prints once it is ready. */
  start<Report>(...args: string[]): Promise<Report>
  /** Connects a real MCP client to a server of its own. */
  agent(name: string): Promise<McpConnection>
  /** Ends every process that it started. */
  close(): Promise<void>
}

export type ScratchHomeOptions = { bin: string; scratch: string; name: string; cwd: string; env: Environment }

/** Nothing else is passed on, so that no real key, history or network can be reached. */
const INHERITED = ['PATH', 'Path', 'SystemRoot', 'LANG', 'TMPDIR']

/** Returns a new home in which to run the real `knos`. */
export function scratchHome({ bin, scratch, name, cwd, env: outer }: ScratchHomeOptions): ScratchHome {
  const home = join(scratch, name)
  mkdirSync(home)
  const env = {
    ...Object.fromEntries(INHERITED.flatMap((each) => (outer[each] ? [[each, outer[each]]] : []))),
    HOME: home,
    USERPROFILE: home,
    KNOS_NETWORK: 'local',
    KNOS_LOCAL_CHAIN: join(scratch, 'chain.db'),
    KNOS_KEYCHAIN: 'off',
    // Both homes share one machine, which may be busy.
    KNOS_ASK_TIMEOUT: '30',
    // The person's own git has already read this repo, perhaps by a setting that this home lacks.
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'safe.directory',
    GIT_CONFIG_VALUE_0: cwd,
  }
  const running = new Map<ChildProcess, Promise<unknown>>()
  const agents: McpConnection[] = []

  function run(args: string[], isReady: (stdout: string) => boolean): Promise<string> {
    const child = spawn(process.execPath, [bin, ...args], { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] })
    running.set(child, new Promise((ended) => child.on('close', ended)))
    let [stdout, stderr] = ['', '']
    return new Promise((resolve, reject) => {
      child.stdout.setEncoding('utf8').on('data', (text: string) => {
        stdout += text
        if (isReady(stdout)) resolve(stdout)
      })
      child.stderr.setEncoding('utf8').on('data', (text: string) => {
        stderr += text
      })
      child.on('error', reject).on('close', (code) => {
        if (code === 0) resolve(stdout.trimEnd())
        else
          reject(
            demoFailed(`\`knos ${args[0]}\` failed: ${/^error: (.*)/m.exec(stderr)?.[1] ?? `exit ${code}`}`),
          )
      })
    })
  }

  return {
    name,
    knos: (...args) => run(args, () => false),
    start: async (...args) =>
      JSON.parse(await run([...args, '--json'], (stdout) => stdout.endsWith('\n}\n'))),
    async agent(client): Promise<McpConnection> {
      const agent = await connectStdio({ command: process.execPath, args: [bin, 'mcp'], cwd, env }, client)
      agents.push(agent)
      return agent
    },
    async close(): Promise<void> {
      for (const child of running.keys()) child.kill()
      await Promise.all([...running.values(), ...agents.map((agent) => agent.close())])
    },
  }
}

/** Returns the error for a step that did not behave as the demo says it does. */
export function demoFailed(what: string, next: string = 'Try another repo, or report this.'): KnosError {
  return new KnosError('demo_failed', what, {
    hint: `Nothing outside the scratch folder was changed. ${next}`,
  })
}
