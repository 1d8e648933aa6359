import { writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { build, type Plugin, transform } from 'esbuild'

/** Left to Node: these load native code or files from their own folder, or may be absent. */
const EXTERNAL = ['better-sqlite3', 'web-tree-sitter', '@virtuals-protocol/acp-node-v2']

const HOOK_APART: Plugin = {
  name: 'hook-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/hooks\/run$/ }, () => ({ path: './hook.js', external: true })),
}

/** The hook runs before every edit, and one file loads in a fraction of the time of thirty chunks. */
export async function bundleHook(outdir: string): Promise<void> {
  await build({
    entryPoints: { hook: 'src/hooks/run.ts' },
    outdir,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: EXTERNAL,
    supported: { 'dynamic-import': false },
    minifyWhitespace: true,
    lineLimit: 200,
    sourcemap: true,
    sourcesContent: false,
  })
}

/**
 * Bundles the bin and the library into chunks that load on first use. esbuild splits only ES modules,
 * and Node starts CommonJS sooner, so each chunk is converted afterwards.
 */
export async function bundle(outdir: string): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: { knos: 'src/cli/bin.ts', index: 'src/index.ts' },
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: EXTERNAL,
    plugins: [HOOK_APART],
    sourcemap: 'inline',
    sourcesContent: false,
    write: false,
  })
  await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const { code, map } = await transform(text, {
        format: 'cjs',
        target: 'node20',
        supported: { 'dynamic-import': false },
        minifyWhitespace: true,
        lineLimit: 200,
        sourcemap: 'external',
        sourcesContent: false,
      })
      const mode = basename(path) === 'knos.js' ? 0o755 : 0o644
      writeFileSync(path, `${code}//# sourceMappingURL=${basename(path)}.map\n`, { mode })
      writeFileSync(`${path}.map`, map)
    }),
  )
}
