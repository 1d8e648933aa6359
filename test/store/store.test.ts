import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { point } from '../../src/actions/point'
import { openDatabase } from '../../src/store/database'
import { sql } from '../../src/store/memory/sql'
import { state } from '../../src/store/memory/state'
import { refsOf, scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'
import { scratchDir } from '../support/scratch'

describe('the schema', () => {
  const REWRITES = {
    "UPDATE journal SET text = 'rewritten'": 'append only',
    'DELETE FROM journal': 'append only',
    "INSERT OR REPLACE INTO journal SELECT entry, kind, passage, at, author, 'new', detail FROM journal":
      'append only',
    "UPDATE reference SET value = '1'": 'written once',
    'DELETE FROM reference': 'written once',
    "INSERT OR REPLACE INTO reference VALUES ('key', '1')": 'written once',
    'INSERT INTO tree_files SELECT * FROM tree_files': 'UNIQUE',
  }
  for (const [statement, reason] of Object.entries(REWRITES))
    it(`rejects ${statement}`, async () => {
      const { owner } = scratchProject()
      await point(owner)
      expect(() => sql(checkoutOf(owner).store).exec(statement)).to.throw(reason)
    })

  it('is kept in files that only their owner can read', async () => {
    const { folder } = await point(scratchProject().owner)
    for (const name of ['.', '..', ...readdirSync(folder)])
      expect(statSync(join(folder, name)).mode & 0o077, name).to.equal(0)
  })

  it('is indexed again when text is split differently', async () => {
    const { owner, agent } = scratchProject({ 'a.txt': 'walnut', '.env': 'walnut' })
    await point(owner)
    const db = sql(checkoutOf(owner).store)
    db.exec("INSERT INTO words (words) VALUES ('delete-all')")
    state.set(checkoutOf(owner).store, 'terms', 0)
    expect([await refsOf(agent, 'walnut'), (await refsOf(owner, 'walnut')).length]).to.eql([['a.txt:1'], 2])
  })
})

describe('migrations', () => {
  const first = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')"
  const open = (path: string, ...migrations: string[]) =>
    openDatabase(path, { migrations, ifDamaged: 'Start again.' })

  it('run only the scripts that a file has not had', () => {
    const path = join(scratchDir(), 'a.db')
    open(path, first).close()
    expect(open(path, first, 'ALTER TABLE notes ADD at DEFAULT 7').all('SELECT * FROM notes')).to.eql([
      { text: 'kept', at: 7 },
    ])
  })

  it('leave a file as it was when one fails', () => {
    const path = join(scratchDir(), 'a.db')
    open(path, first).close()
    expect(() => open(path, first, 'DELETE FROM notes', 'not sql')).to.throw('syntax')
    expect(open(path, first).values('SELECT text FROM notes')).to.eql(['kept'])
  })

  it('refuse a newer file without touching it', async () => {
    const path = join(scratchDir(), 'a.db')
    open(path, first, 'CREATE TABLE later (x)').close()
    const before = readFileSync(path)
    await failsWith('store_too_new', () => open(path, first))
    expect(readFileSync(path).equals(before)).to.equal(true)
  })
})
