import { mkdirSync, rmSync } from 'node:fs'
import { bundle } from './bundle'
import { copyGrammars } from './grammars'
import { writeModuleEntry } from './module-entry'
import { writePacks } from './packs'
import { buildPage } from './page'

async function main(): Promise<void> {
  rmSync('dist', { recursive: true, force: true })
  mkdirSync('dist/assets', { recursive: true })
  copyGrammars('dist/assets/grammars')
  await buildPage('dist/assets/view')
  const bundled = await bundle('dist')
  writePacks('dist', bundled)
  writeModuleEntry('dist', bundled)
}

main().catch((error: unknown) => {
  console.error(error)
  process.exitCode = 1
})
