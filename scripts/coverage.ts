/**
 * Runs `npm test` on a copy of the checkout that has counters in its source. V8's own coverage will not do:
 * it loses test workers that are killed, and mapped back from a bundle it counts unrun files as run.
 */
import { execFileSync, spawnSync } from 'node:child_process'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { createFileCoverage, type FileCoverage, type FileCoverageData } from 'istanbul-lib-coverage'
import { createInstrumenter } from 'istanbul-lib-instrument'

const LEAST_PERCENT = 90
const FILES_SHOWN = 15

const copy = mkdtempSync(join(tmpdir(), 'knos-coverage-'))
const counts = join(copy, 'counts')
try {
  const files = instrument(copyCheckout())
  const { status } = spawnSync('npm', ['test'], { cwd: copy, stdio: 'inherit' })
  addCounts(files)
  process.exitCode = report([...files.values()]) >= LEAST_PERCENT && status === 0 ? 0 : 1
} finally {
  rmSync(copy, { recursive: true, force: true })
}

/** Returns the paths of the source files. */
function copyCheckout(): string[] {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
  const paths = listed.toString().split('\0').filter(existsSync)
  for (const path of paths) cpSync(path, join(copy, path))
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'))
  mkdirSync(counts)
  return paths.filter((path) => /^src\/.*(?<!\.d)\.ts$/.test(path))
}

function instrument(paths: readonly string[]): Map<string, FileCoverage> {
  const options = { esModules: true, compact: false, parserPlugins: ['typescript', 'importAttributes'] }
  const instrumenter = createInstrumenter(options)
  const files = new Map<string, FileCoverage>()
  for (const path of paths) {
    const code = instrumenter.instrumentSync(readFileSync(path, 'utf8'), path)
    writeFileSync(join(copy, path), `${code}\n${saver()}`)
    files.set(path, createFileCoverage(instrumenter.lastFileCoverage()))
  }
  return files
}

/** Returns code that saves a process's counts at its exit, and every second in case it is killed. */
function saver(): string {
  return `if (globalThis.process && !globalThis.saveCounts) {
    const fs = process.getBuiltinModule('node:fs')
    const file = ${JSON.stringify(counts)} + '/' + process.pid + '-' + Date.now()
    globalThis.saveCounts = () => {
      const counted = Object.values(globalThis.__coverage__ ?? {}).map(({ path, s }) => ({ path, s }))
      // Some tests fill the disk.
      try { fs.writeFileSync(file, JSON.stringify(counted)); fs.renameSync(file, file + '.json') } catch {}
    }
    process.on('exit', globalThis.saveCounts)
    setInterval(globalThis.saveCounts, 1000).unref()
  }`
}

function addCounts(files: ReadonlyMap<string, FileCoverage>): void {
  for (const name of readdirSync(counts).filter((each) => each.endsWith('.json'))) {
    const counted: Pick<FileCoverageData, 'path' | 's'>[] = JSON.parse(
      readFileSync(join(counts, name), 'utf8'),
    )
    for (const { path, s: statements } of counted) {
      const sums = files.get(path)?.s ?? {}
      for (const [id, times] of Object.entries(statements)) sums[id] = (sums[id] ?? 0) + times
    }
  }
}

/** Prints the files with the most lines unrun, and returns the percentage of all lines that ran. */
function report(files: readonly FileCoverage[]): number {
  const missed = files.map((file) => ({ path: file.path, lines: file.getUncoveredLines() }))
  for (const { path, lines } of missed.sort((a, b) => b.lines.length - a.lines.length).slice(0, FILES_SHOWN))
    console.log(`${path}: ${lines.join(' ')}`)
  const total = files.reduce((sum, file) => sum + file.toSummary().lines.total, 0)
  const run = total - missed.reduce((sum, { lines }) => sum + lines.length, 0)
  const percent = (100 * run) / total
  console.log(`\n${percent.toFixed(1)}% of the lines with a statement ran: ${run} of ${total}`)
  return percent
}
