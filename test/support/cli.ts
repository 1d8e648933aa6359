import { spawn } from 'node:child_process'
import { join } from 'node:path'

export const BIN = join(__dirname, '../../dist/knos.js')

/** `through` is a command that runs `node` in its turn. */
export type Place = { cwd: string; env: Record<string, string>; through?: string[] }

/** Starts the built `knos`; `ended` settles when it exits. */
export function startKnos({ cwd, env, through = [] }: Place, args: string[], input = '') {
  const [command = process.execPath, ...rest] = [...through, process.execPath, BIN, ...args]
  const child = spawn(command, rest, { cwd, env })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  child.stdin.on('error', () => {}).end(input)
  const ended = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
    child.on('close', (code) => resolve({ code, ...output })),
  )
  return { child, output, ended }
}

/** Runs the built `knos` to its end. */
export function knos(place: Place, ...args: string[]) {
  return startKnos(place, args).ended
}

/** Runs the built `knos` with `--json`, and returns the document. Throws if it fails. */
export async function knosJson(place: Place, ...args: string[]) {
  const { code, stdout, stderr } = await knos(place, ...args, '--json')
  if (code !== 0) throw new Error(`knos ${args.join(' ')} exited ${code}: ${stderr}${stdout}`)
  return JSON.parse(stdout)
}
