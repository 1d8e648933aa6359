import { readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'
import type { Metafile } from 'esbuild'

const COMMAND = ['cli/program', 'access/context', 'sources/sessions/changed-files']

/** The modules that each hot path loads on demand. src/cli/launch.ts chooses the pack. */
const PACKS: Record<string, string[]> = {
  ask: [...COMMAND, 'cli/commands/ask'],
  mcp: [...COMMAND, 'cli/commands/mcp'],
  hook: ['hooks/run', 'actions/agents/check-edit'],
}

/** Writes each hot path's chunks as one file, with V8's compiled form of it beside it. */
export function writePacks(outdir: string, { outputs }: Metafile): void {
  for (const [name, modules] of Object.entries(PACKS)) {
    const chunks = new Set(['cli/main', ...modules].map((module) => chunkOf(outputs, `src/${module}.ts`)))
    for (const chunk of chunks)
      for (const { path, kind, external } of outputs[chunk]?.imports ?? [])
        if (kind === 'import-statement' && !external) chunks.add(path)

    const entries = [...chunks].map((chunk) => {
      const code = readFileSync(chunk, 'utf8').replace(/\/\/# sourceMappingURL=.*\n$/, '')
      return `'./${basename(chunk)}'(module, require, __dirname) {\n${code}}`
    })
    const source = `({\n${entries.join(',\n')}\n})\n`
    writeFileSync(join(outdir, `${name}.pack.js`), source)
    writeFileSync(join(outdir, `${name}.pack.v8`), compile(source))
  }
}

function chunkOf(outputs: Metafile['outputs'], source: string): string {
  const chunk = Object.keys(outputs).find((path) => outputs[path]?.entryPoint === source)
  if (!chunk) throw new Error(`${source} is in a pack, but nothing imports it on demand.`)
  return chunk
}

/** V8 compiles a function on its first call, so without the flag the cache would hold next to nothing. */
function compile(source: string): Buffer {
  setFlagsFromString('--no-lazy')
  const script = new Script(source)
  // A cache is accepted only under the flags that it was written with.
  setFlagsFromString('--lazy')
  return script.createCachedData()
}
