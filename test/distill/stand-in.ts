import { readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { listFacts } from '../../src/actions/facts/list-facts'
import { point } from '../../src/actions/point'
import { type Line, linesOf, parrot } from '../support/distill'
import { startLoopbackServer } from '../support/loopback-server'
import { writeProgram } from '../support/programs'
import { scratchProject } from '../support/project'
import { scratchDir, scratchMachine } from '../support/scratch'
import { type Beat, writeClaudeSession } from '../support/sessions'

export type Call = { args: string[]; input: string; cwd: string; pid: number; env: Record<string, string> }

/** What a stand-in does in place of answering. */
export class Exit {
  constructor(readonly output: { stdout?: string; stderr?: string; code?: number }) {}
}

/** Tells the test how it was called, and prints what the test says. */
const STAND_IN = `
  const call = { args: process.argv.slice(1), input: fs.readFileSync(0, "utf8"), cwd: process.cwd(), pid: process.pid, env: process.env }
  fetch(process.env.STAND_IN_URL, { method: "POST", body: JSON.stringify(call) }).then((reply) => reply.json()).then((out) => {
    fs.writeSync(1, out.stdout ?? ""); fs.writeSync(2, out.stderr ?? ""); process.exit(out.code ?? 0) })`

const asLines = (...events: object[]) => events.map((event) => JSON.stringify(event)).join('\n')
const usage = { input_tokens: 100, output_tokens: 10 }

export const codexOutput = (...items: object[]) =>
  asLines(...items.map((item) => ({ type: 'item.completed', item })), { type: 'turn.completed', usage })

const claudeOutput = (answer: unknown) =>
  asLines({ type: 'result', subtype: 'success', structured_output: answer, usage, total_cost_usd: 0.25 })

const stops: (() => void)[] = []
export const stopStandIns = () => {
  for (const stop of stops.splice(0)) stop()
}

/** A repo whose machine has a small program in place of each client. Set `model.answer` to say what it replies. */
export async function projectWithStandIn(programs = ['claude']) {
  const calls: Call[] = []
  const model = { calls, answer: parrot as (lines: Line[]) => unknown }
  const server = await startLoopbackServer(async (_, body) => {
    const call: Call = JSON.parse(body)
    if (call.args[0] === 'debug') return { body: { stdout: '{"models":[]}' } }
    if (call.args[0] === 'mcp') return { body: { stdout: '[{"name":"the.docs"}]' } }
    calls.push(call)
    const answer = await model.answer(linesOf(call.input))
    if (answer instanceof Exit) return { body: answer.output }
    const isCodex = call.args[0] === 'exec'
    return {
      body: {
        stdout: isCodex
          ? codexOutput({ type: 'agent_message', text: JSON.stringify(answer) })
          : claudeOutput(answer),
      },
    }
  })
  stops.push(server.stop)

  const bin = scratchDir('bin')
  // With no `exec`, the shell stays as a wrapper around it, as npm's Codex does.
  for (const name of programs)
    writeProgram(join(bin, name), `"${process.execPath}" -e '${STAND_IN}' -- "$@"\nexit $?`)
  const machine = scratchMachine({
    STAND_IN_URL: server.url,
    PATH: [bin, '/usr/bin', '/bin'].join(delimiter),
  })
  const project = scratchProject({ 'src/jobs.ts': 'export {}\n', 'pay/rates.ts': 'export {}\n' }, machine)
  await point(project.owner, {})

  let minutesAgo = 600
  return {
    ...project,
    model,
    /** Writes a session, each later than the last. */
    session: (beats: Beat[], write = writeClaudeSession) =>
      write(machine.home, {
        directory: project.repo.root,
        at: new Date(Date.now() - minutesAgo-- * 60_000).toISOString(),
        beats,
      }),
    facts: async () => (await listFacts(project.owner)).facts,
    sent: () => calls.map(({ input }) => input).join('\n'),
  }
}

/** A turn that fills most of a batch. */
export const longTurn = (opening: string): Beat[] => [
  { person: opening },
  {
    assistant: `${opening} It is so.\n\n${`${'and so on '.repeat(50)}\n\n`.repeat(50)}`.replace(
      /\n\n/g,
      (_, at) => ` ${at}\n\n`,
    ),
  },
]

/** A process that has died counts as gone even if nothing has collected it yet. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0)
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}
