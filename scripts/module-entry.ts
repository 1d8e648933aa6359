import { writeFileSync } from 'node:fs'
import type { Metafile } from 'esbuild'

/** Names the library's exports for ES modules, since Node cannot find them in the bundled CommonJS. */
export function writeModuleEntry(outdir: string, { outputs }: Metafile): void {
  const names = outputs[`${outdir}/index.js`]?.exports ?? []
  writeFileSync(
    `${outdir}/index.mjs`,
    `import knos from './index.js'\nexport default knos\nexport const { ${names.join(', ')} } = knos\n`,
  )
}
