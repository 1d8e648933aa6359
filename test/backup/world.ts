import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { type Context, createContext } from '../../src'
import type { Admitted } from '../../src/access/admit'
import { restoreBackup } from '../../src/backup/restore-backup'
import { writeBackup } from '../../src/backup/write-backup'
import { cloneFrom, publish } from '../support/clones'
import { type Files, scratchRepo } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'

export const PASSPHRASE = 'correct horse'
/** age's own cost takes seconds, which the tests of the command pay. */
export const SEALING = { passphrase: PASSPHRASE, workFactor: 4 }

export const FILES = {
  'src/billing.md': 'The ledger rounds half up.\n',
  'docs/guide.md': 'The ledger is closed monthly.\n',
  'hr/pay.md': 'The ledger of walnut pay.\n',
}

/** A repo that several machines can clone. Returns its URL. */
export const origin = (files: Files = FILES) => publish(scratchRepo(files))

/** Gives a suite machines, which are closed after it. */
export function useLaptops() {
  const opened: Context[] = []
  after(() => {
    for (const context of opened) context.close()
  })
  return (env: Record<string, string> = {}) => {
    const machine = scratchMachine(env)
    const context = createContext({ cwd: scratchDir('elsewhere'), machine })
    opened.push(context)
    return { machine, context, clone: (url: string) => cloneFrom(context, url) }
  }
}

export async function backUp(context: Context, keys = true) {
  const file = join(scratchDir('stick'), 'knos.age')
  return writeBackup(context as Admitted<'owner'>, { ...SEALING, file, keys })
}

export function restoreOn(context: Context, file: string, passphrase = PASSPHRASE) {
  return restoreBackup(context as Admitted<'owner'>, { file, passphrase })
}

/** The tests' machines share a disk, and a new laptop cannot see the old one's checkouts. */
export function lose({ repo }: { repo: { root: string } }) {
  renameSync(repo.root, `${repo.root}-lost`)
}
