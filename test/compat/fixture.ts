import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createContext } from '../../src'
import { repoAt } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'

export const FIXTURES = join(__dirname, '../fixtures')

/** What was noted when a format's fixture was written. */
export const manifestOf = (format: string) =>
  JSON.parse(readFileSync(join(FIXTURES, format, 'manifest.json'), 'utf8'))

/** A fixture's repo. With its old reflog it is the same repo, moved. */
export function cloneOf(name: string) {
  const cwd = scratchDir('shop')
  repoAt(cwd).git('clone', '-q', '-b', 'main', join(FIXTURES, name, 'repo.bundle'), '.')
  repoAt(cwd).git('remote', 'remove', 'origin')
  cpSync(join(FIXTURES, name, 'reflog'), join(cwd, '.git/logs/HEAD'))
  return cwd
}

/** The owner's context on a copy of a format's fixture, which nothing has opened yet. */
export function restoreFixture(format: string) {
  const fixture = join(FIXTURES, format)
  const written = manifestOf(format)
  const { home, env } = scratchMachine({ KNOS_PASSPHRASE: written.passphrase })
  cpSync(join(fixture, 'home'), home, { recursive: true })
  return createContext({ cwd: cloneOf(format), machine: { env, now: () => written.now + 60_000 } })
}
