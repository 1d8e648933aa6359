import { rmSync, utimesSync } from 'node:fs'
import { expect } from 'chai'
import { point } from '../../src/actions/point'
import { openSqlite } from '../../src/store/sqlite'
import { fakeToken } from '../support/property'
import { storeFile } from '../support/store-files'
import { RED_DAY, startWeek } from './week'

describe('the start hook', () => {
  it('shows the session that has just ended, and its orders, though no command has run since', async () => {
    const { session, hook, briefed } = await startWeek()
    session(2, [{ person: 'Never add a runtime dependency.' }, ...RED_DAY])
    const text = await hook('start')
    expect(text).to.match(/expected 429.*"Never add a runtime dependency." \(2026-03-02, /s)
    expect(text).to.equal(await briefed())
  })

  it('has nothing left to read after the end hook', async () => {
    const { session, hook } = await startWeek()
    const { file } = session(2, RED_DAY)
    await hook('end')
    rmSync(file)
    expect(await hook('start')).to.include('expected 429')
  })

  it('names a new file that nothing has read yet, unless it holds only a credential', async () => {
    const { repo, hook } = await startWeek()
    repo.write({ 'draft.txt': 'A draft.\n', 'deploy.txt': `${fakeToken()}\n` })
    expect(await hook('start'))
      .to.include('draft.txt')
      .and.not.include('deploy.txt')
  })

  it('reads the newest of a backlog first', async () => {
    const { session, hook } = await startWeek()
    for (let count = 0; count < 40; count++)
      utimesSync(session(1, [{ person: `Old task ${count}` }]).file, count, count)
    session(2, RED_DAY)
    expect(await hook('start')).to.include('expected 429')
  })

  it('gives what is stored while another process holds the lock, and says that there is more', async () => {
    const { session, hook, machine } = await startWeek()
    session(2, RED_DAY)
    await hook('end')
    session(3, [{ person: 'Fix the typo.' }])
    const writer = openSqlite(storeFile(machine, 'memory.db')).exec('BEGIN IMMEDIATE')
    expect(await hook('start').finally(() => writer.close()))
      .to.include('expected 429')
      .and.include('not read the latest sessions')
    expect(await hook('start')).not.to.include('not read the latest sessions')
  })

  it('reads no session where the person has said not to', async () => {
    const { owner, session, hook } = await startWeek()
    await point(owner, { sessions: false })
    session(2, RED_DAY)
    await hook('end')
    expect(await hook('start'))
      .to.include('knos remembers')
      .and.not.include('limiter')
  })
})
