import { writeSync } from 'node:fs'
import { parseObject } from '../hosts/json'
import { PROBE_EVENT } from '../hosts/payloads/dialect'
import { createMachine } from '../machine'
import { decodeBytes } from '../text/decode'
import { respond } from './respond'

const INPUT_DEADLINE_MS = 1500
/** A payload holds the whole file that is being written. */
const INPUT_BYTES = 64 * 1024 * 1024

/** Answers the one hook event on stdin, and exits. Whatever goes wrong, the agent goes on. */
export async function runHook(args: readonly string[]): Promise<void> {
  const at = args.indexOf('--home')
  const env = at < 0 ? process.env : { ...process.env, KNOS_HOME: args[at + 1] }
  const payload = parseObject(decodeBytes(await readInput())) ?? {}
  const {
    stdout,
    stderr,
    exitCode = 0,
  } = payload.hook_event_name === PROBE_EVENT
    ? await (await import('./answer-probe')).answerProbe()
    : await respond(createMachine({ env }), {
        named: args[0],
        payload,
        cwd: '.',
        parentPid: process.ppid,
      })
  try {
    if (stdout) writeSync(1, stdout)
    if (stderr) writeSync(2, stderr)
  } catch {
    // The host has stopped listening.
  }
  process.exit(exitCode)
}

/** Returns what has arrived by the end of stdin or the deadline: some hosts never close it. */
function readInput(): Promise<Buffer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = []
    let size = 0
    const finish = (): void => resolve(Buffer.concat(chunks))
    process.stdin.on('end', finish).on('error', finish)
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size <= INPUT_BYTES) chunks.push(chunk)
    })
    // On a busy machine the time can pass with the input waiting, and timers run before it is read.
    setTimeout(() => setImmediate(finish), INPUT_DEADLINE_MS)
  })
}
