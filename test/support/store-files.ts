import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect } from 'chai'
import type { Context } from '../../src/access/context'
import { exportFacts } from '../../src/actions/facts/export-facts'
import { knosHome, type Machine } from '../../src/machine'
import { Database } from '../../src/store/database'
import type { ScratchRepo } from './repo'

/** Every file under the machine's knos folder. */
export function storeFiles(machine: Machine) {
  return readdirSync(knosHome(machine), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
}

/** The one file of this name under the machine's knos folder. */
export function storeFile(machine: Machine, name: string) {
  return storeFiles(machine).find((path) => basename(path) === name) as string
}

/** The names of the files that hold a word. Close this process's stores first: reading one drops its locks. */
export function filesHolding(machine: Machine, word: string) {
  return storeFiles(machine)
    .filter((path) => readFileSync(path).includes(word))
    .map((path) => basename(path))
}

/** Expects every database to pass SQLite's checks, which cover the search indexes too. */
export function expectSound(machine: Machine) {
  for (const path of storeFiles(machine).filter((name) => name.endsWith('.db'))) {
    const database = new Database(path)
    const found = [database.values('PRAGMA integrity_check'), database.all('PRAGMA foreign_key_check')]
    database.close()
    expect(found, path).to.eql([['ok'], []])
  }
}

/** The text of each fact in the repo's memory, by id. */
export async function storedFacts(owner: Context) {
  const lines = (await exportFacts(owner, { format: 'jsonl' })).content.split('\n').filter(Boolean)
  return new Map<string, string>(lines.map((line) => JSON.parse(line)).map(({ id, text }) => [id, text]))
}

/** Commits enough code and prose that reading it takes many writes. */
export function addBulk(repo: ScratchRepo, commits: number, filesEach: number) {
  for (let commit = 0; commit < commits; commit++) {
    const files = Array.from({ length: filesEach }, (_, file) => {
      const name = `part${commit}x${file}`
      const lines = Array.from({ length: 30 }, (_, at) => `export function ${name}Step${at}() {}\n`)
      return [`src/${name}.ts`, lines.join('\n')]
    })
    repo.commit(`Add batch ${commit}`, Object.fromEntries(files))
  }
}
