import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import hre from 'hardhat'
import { tryFileLock } from '../../src/store/file-lock'

/** Compiles the contract, one test worker at a time. A coverage run has its own instrumented build. */
export async function compile(this: Mocha.Context) {
  // solc is slow from a cold cache.
  this.timeout(300_000)
  if ('__SOLIDITY_COVERAGE_RUNNING' in hre && hre.__SOLIDITY_COVERAGE_RUNNING) return
  for (;;) {
    const release = tryFileLock(join(hre.config.paths.cache, 'compile.lock'))
    if (release) return hre.run('compile', { quiet: true }).finally(release)
    await sleep(50)
  }
}
