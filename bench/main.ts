import { existsSync } from 'node:fs'
import { cpus } from 'node:os'
import { resolve } from 'node:path'
import type { Row } from './support/row'

type Suite = { takes: string; load: () => Promise<{ run(paths: string[]): Promise<Row[]> }> }

const SUITES: Record<string, Suite> = {
  longmemeval: { takes: '<longmemeval_s.json or .jsonl[.gz]>', load: () => import('./suites/longmemeval') },
  knowl: { takes: '<retrieval-suite.json>', load: () => import('./suites/knowl') },
  why: { takes: '<questions.jsonl> <repo>', load: () => import('./suites/why') },
  'own-words': { takes: '<questions.jsonl> <repo>...', load: () => import('./suites/own-words') },
  wordings: { takes: '<questions.jsonl> <repo>...', load: () => import('./suites/wordings') },
  nothing: { takes: '<repo>...', load: () => import('./suites/nothing') },
  consolidation: { takes: '<fact-consolidation.json>', load: () => import('./suites/consolidation') },
  supersession: { takes: '<pairs.jsonl>...', load: () => import('./suites/supersession') },
  credentials: { takes: '[repo]...', load: () => import('./suites/credentials') },
  route: { takes: '<repo>...', load: () => import('./suites/route') },
  replies: { takes: '<repo>...', load: () => import('./suites/replies') },
  gas: { takes: '', load: () => import('./suites/gas') },
  speed: { takes: '<repo> [folder to share]', load: () => import('./suites/speed') },
  weeks: { takes: '<folder of weeks> [knos.js of another build]', load: () => import('./suites/weeks') },
  start: { takes: '<repo>', load: () => import('./suites/start') },
  scale: { takes: '<repo> [turns]...', load: () => import('./suites/scale') },
  large: { takes: '<repo> [files]...', load: () => import('./suites/large') },
  workspace: { takes: '<repo> [turns]', load: () => import('./suites/workspace') },
  hub: { takes: '<repo> [turns] [members] [folder to keep]', load: () => import('./suites/hub') },
  transcript: { takes: '<repo>', load: () => import('./suites/transcript') },
}

async function main([name = '', ...args]: string[]): Promise<void> {
  const suite = SUITES[name]
  if (!suite || (args.length === 0 && suite.takes.startsWith('<'))) {
    const usage = Object.entries(SUITES).map(([each, { takes }]) => `  npm run bench -- ${each} ${takes}`)
    console.error(`Name a suite and its data:\n${usage.join('\n')}`)
    process.exitCode = 1
    return
  }
  const paths = args.map((arg) => (/[\\/.]/.test(arg) && existsSync(arg) ? resolve(arg) : arg))
  const rows = await (await suite.load()).run(paths)
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`)
  console.log('| Work | knos | Baseline |\n|---|---|---|')
  for (const { work, knos, baseline = '' } of rows) console.log(`| ${work} | ${knos} | ${baseline} |`)
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error)
  // A server that a suite started would keep the process alive.
  process.exit(1)
})
