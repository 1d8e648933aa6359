import { readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'
import type { Metafile } from 'esbuild'
import { rehearse } from './rehearse'

const COMMAND = ['cli/program', 'access/context', 'sources/sessions/changed-files']

/** The modules that each hot path loads on demand. src/cli/launch.ts chooses the pack. */
const PACKS: Record<string, string[]> = {
  ask: [...COMMAND, 'cli/commands/ask'],
  mcp: [...COMMAND, 'cli/commands/mcp'],
  hook: ['hooks/run', 'actions/agents/check-edit'],
}

/** What a hook loads on top of its pack, each on top of the one before, so that an edit pays for neither. */
const HOOK_EXTRAS: Record<string, string[]> = {
  start: ['actions/agents/start-conversation', 'actions/agents/end-conversation'],
  read: [
    'sources/sessions/read-sessions',
    'facts/suggestions/order-phrases',
    'hosts/claude-code/transcripts',
    'hosts/codex/transcripts',
    'secrets/find-credentials',
  ],
}

/** Writes each hot path's chunks as one file, with V8's compiled form of it beside it. */
export function writePacks(outdir: string, { outputs }: Metafile): void {
  const entryOf = (module: string): string => chunkOf(outputs, `src/${module}.ts`)
  const chunksOf = (modules: readonly string[]): string[] => {
    const chunks = new Set(modules.map(entryOf))
    for (const chunk of chunks)
      for (const { path, kind, external } of outputs[chunk]?.imports ?? [])
        if (kind === 'import-statement' && !external) chunks.add(path)
    return [...chunks]
  }

  const pointers = Object.entries(HOOK_EXTRAS).flatMap(([name, modules]) =>
    modules.map((module) => `'./${basename(entryOf(module))}': '${name}'`),
  )
  for (const [name, modules] of Object.entries(PACKS))
    writePack(join(outdir, name), [
      ...(name === 'hook' ? pointers : []),
      ...chunksOf(['cli/main', ...modules]).map(toEntry),
    ])

  const loaded = chunksOf(['cli/main', ...(PACKS.hook ?? [])])
  for (const [name, modules] of Object.entries(HOOK_EXTRAS)) {
    const chunks = chunksOf(modules).filter((chunk) => !loaded.includes(chunk))
    loaded.push(...chunks)
    writePack(join(outdir, name), chunks.map(toEntry))
  }

  try {
    rehearse(outdir)
  } catch {
    // SQLite may not be built yet, and the rehearsal assumes a Unix.
    console.error('The new build could not be rehearsed, so its packs are compiled whole.')
    for (const name of [...Object.keys(PACKS), ...Object.keys(HOOK_EXTRAS)]) {
      const path = join(outdir, `${name}.pack`)
      writeFileSync(`${path}.v8`, compileAll(readFileSync(`${path}.js`, 'utf8')))
    }
  }
}

function toEntry(chunk: string): string {
  const code = readFileSync(chunk, 'utf8').replace(/\/\/# sourceMappingURL=.*\n$/, '')
  return `'./${basename(chunk)}'(module, require, __dirname, __filename) {\n${code}}`
}

function writePack(path: string, entries: readonly string[]): void {
  const source = `({\n${entries.join(',\n')}\n})\n`
  writeFileSync(`${path}.pack.js`, source)
  writeFileSync(`${path}.pack.v8`, new Script(source).createCachedData())
}

function chunkOf(outputs: Metafile['outputs'], source: string): string {
  const chunk = Object.keys(outputs).find((path) => outputs[path]?.entryPoint === source)
  if (!chunk) throw new Error(`${source} is in a pack, but nothing imports it on demand.`)
  return chunk
}

/** V8 compiles a function on its first call, so without the flag the cache would hold next to nothing. */
function compileAll(source: string): Buffer {
  setFlagsFromString('--no-lazy')
  // The name keeps V8 from reusing its lazy compilation of the same text.
  const script = new Script(source, { filename: 'eager' })
  // A cache is accepted only under the flags that it was written with.
  setFlagsFromString('--lazy')
  return script.createCachedData()
}
