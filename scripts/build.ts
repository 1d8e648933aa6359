import { mkdirSync, rmSync } from 'node:fs'
import { bundle } from './bundle'

async function main(): Promise<void> {
  rmSync('dist', { recursive: true, force: true })
  mkdirSync('dist/assets', { recursive: true })
  await bundle('dist')
}

main().catch((error: unknown) => {
  console.error(error)
  process.exitCode = 1
})
