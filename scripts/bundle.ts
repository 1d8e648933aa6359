import { readFileSync, writeFileSync } from 'node:fs'
import { basename, sep } from 'node:path'
import { build, type Metafile, type Plugin, transform } from 'esbuild'
import { withPlainExports } from './plain-exports'

/** Left to Node: these load files from their own folder, or may be absent. */
const EXTERNAL = ['*.node', 'web-tree-sitter', 'hyperdht', '@virtuals-protocol/acp-node-v2']

/** Stand-ins for imports that would slow every command, or break in a bundle, by who imports them. */
const SHORTCUTS = [
  // It would search a dozen folders for the addon. package.json pins the version, so both halves match.
  {
    importer: 'better-sqlite3',
    name: 'bindings',
    code: "() => require('better-sqlite3/build/Release/better_sqlite3.node')",
  },
  // It looks for the prebuilt addons beside itself, so it must be loaded from its own folder.
  {
    importer: 'better-sqlite3-13',
    name: './binding',
    code: `{ getBinding() {
      const load = require('node:module').createRequire(__dirname + '/')
      return load(load.resolve('better-sqlite3-13').replace(/index.js$/, 'binding.js')).getBinding()
    } }`,
  },
  // It is needed only to run a subcommand that is another program.
  {
    importer: 'commander',
    name: 'node:child_process',
    code: "{ spawn: (...args) => require('child_process').spawn(...args) }",
  },
]

const shortcuts: Plugin = {
  name: 'shortcuts',
  setup({ onResolve, onLoad }) {
    for (const { importer, name, code } of SHORTCUTS) {
      const [filter, namespace] = [new RegExp(`^${name}$`), 'shortcut']
      onResolve({ filter }, (asked) =>
        asked.importer.includes(`${sep}${importer}${sep}`) ? { path: name, namespace } : undefined,
      )
      onLoad({ filter, namespace }, () => ({ contents: `module.exports = ${code}` }))
    }
    // Asking for `process.stdout` loads Node's streams. knos decides for itself whether to use colour.
    onLoad({ filter: /picocolors\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace('p.stdout', 'undefined'),
    }))
  },
}

/**
 * Bundles the bin and the library into chunks that load on first use, and returns what is in each.
 * esbuild splits only ES modules, and Node starts CommonJS sooner, so each chunk is converted afterwards.
 */
export async function bundle(outdir: string): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    entryPoints: { main: 'src/cli/main.ts', index: 'src/index.ts' },
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: EXTERNAL,
    plugins: [shortcuts],
    sourcemap: 'inline',
    sourcesContent: false,
    metafile: true,
    write: false,
  })
  await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const { code, map } = await transform(basename(path) === 'index.js' ? text : withPlainExports(text), {
        format: 'cjs',
        target: 'node20',
        supported: { 'dynamic-import': false },
        minifyWhitespace: true,
        logOverride: { 'commonjs-variable-in-esm': 'silent' },
        lineLimit: 200,
        sourcemap: 'external',
        sourcesContent: false,
      })
      writeFileSync(path, `${code}//# sourceMappingURL=${basename(path)}.map\n`)
      writeFileSync(`${path}.map`, map)
    }),
  )
  // Apart from the rest, so that it needs no chunk of its own.
  await build({
    entryPoints: { knos: 'src/cli/launch.ts' },
    outdir,
    format: 'cjs',
    bundle: true,
    platform: 'node',
    sourcemap: true,
  })
  return metafile
}
