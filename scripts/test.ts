/**
 * Runs the tests in the named folders of test/, or in all, with a new mocha for each folder. Tests start
 * thousands of processes, and each start copies the parent's page tables, so a long-lived worker grows slow.
 */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'

const MOCHA = [require.resolve('mocha/bin/mocha.js'), '--require', './test/support/close-contexts.ts']
/** These take longest, so they start first, and no core is left idle at the end. */
const SLOW = ['hub', 'leaks', 'actions', 'backup', 'access', 'facts', 'teams', 'server', 'safety', 'memories']

function filesIn(folder: string): string[] {
  return readdirSync(join('test', folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.test.ts'))
    .map((path) => join('test', folder, path))
    .sort()
}

/** Prints a folder's report in one piece, and returns how many tests passed, or undefined if any failed. */
async function runFolder(folder: string): Promise<number | undefined> {
  const child = spawn(process.execPath, [...MOCHA, ...filesIn(folder)], { stdio: ['ignore', 'pipe', 'pipe'] })
  let report = ''
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => {
      report += text
    })
  const [code] = await once(child, 'close')
  console.log(`test/${folder}\n${report.replace(/^\s*\n|^ +\.+\n/gm, '')}`)
  const passed = /(\d+) passing/.exec(report)?.[1]
  return code === 0 && passed ? Number(passed) : undefined
}

async function main(named: readonly string[]): Promise<void> {
  const all = readdirSync('test').filter((folder) => filesIn(folder).length > 0)
  const waiting = named.length > 0 ? [...named] : [...new Set([...SLOW, ...all])]
  const failed: string[] = []
  let passed = 0
  const work = async (): Promise<void> => {
    for (let folder = waiting.shift(); folder; folder = waiting.shift()) {
      const count = await runFolder(folder)
      if (count === undefined) failed.push(`test/${folder}`)
      else passed += count
    }
  }
  await Promise.all(Array.from({ length: Math.max(2, availableParallelism()) }, work))
  if (failed.length > 0) throw new Error(`Tests failed in ${failed.join(', ')}.`)
  console.log(`${passed} passing in all`)
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message)
  process.exitCode = 1
})
