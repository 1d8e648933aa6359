import { mkdirSync, rmSync } from 'node:fs'
import { bundle, bundleHook } from './bundle'
import { copyGrammars } from './grammars'

async function main(): Promise<void> {
  rmSync('dist', { recursive: true, force: true })
  mkdirSync('dist/assets', { recursive: true })
  copyGrammars('dist/assets/grammars')
  await bundle('dist')
  await bundleHook('dist')
}

main().catch((error: unknown) => {
  console.error(error)
  process.exitCode = 1
})
