import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { createMachine } from '../../src/machine'

const root = realpathSync(mkdtempSync(join(tmpdir(), 'knos-test-')))
process.on('exit', () => rmSync(root, { recursive: true, force: true }))

/** A new empty folder, removed when the tests end. */
export function scratchDir(name = 'dir') {
  return mkdtempSync(join(root, `${name}-`))
}

/** An environment that shares nothing with the real user's, and cannot reach a public chain. */
export function cleanEnv(home: string, extra: Record<string, string> = {}): Record<string, string> {
  return {
    HOME: home,
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    KNOS_NETWORK: 'local',
    KNOS_KEYCHAIN: 'off',
    // A busy machine must not make an owner look asleep.
    KNOS_ASK_TIMEOUT: '30',
    ...extra,
  }
}

/** A machine with its own home, and a clock that `advance` moves forward. */
export function scratchMachine(extra: Record<string, string> = {}) {
  const home = scratchDir('home')
  const env = cleanEnv(home, extra)
  let ahead = 0
  return {
    ...createMachine({ env, now: () => Date.now() + ahead }),
    env,
    advance(milliseconds: number) {
      ahead += milliseconds
    },
  }
}

export type ScratchMachine = ReturnType<typeof scratchMachine>
