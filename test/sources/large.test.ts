import { execFileSync } from 'node:child_process'
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'chai'
import { addPrivate, ask, point, removePrivate } from '../../src'
import { checkoutOf, type LocalContext } from '../../src/access/admit'
import { findProgram } from '../../src/programs'
import { takeReadingLock } from '../../src/sources/read-on'
import { readsSessions } from '../../src/sources/sessions/source'
import { scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { scratchDir, scratchMachine } from '../support/scratch'

describe("a server's first question in a large repo", () => {
  it('is answered as behind while another process reads, which leaves agent histories alone', async () => {
    const { repo, machine, owner, agent } = scratchProject({ 'a.md': 'Walnuts\n' })
    const commit = (at: number) =>
      `commit refs/heads/side\ncommitter A <a@example.com> ${at} +0000\ndata 3\nGo\n\n`
    const input = Array.from({ length: 1000 }, (_, at) => commit(at)).join('')
    execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.root, env: machine.env, input })
    const readHere: string[] = []
    const server = { ...agent, lookEvery: 1, onProgress: ({ stage }) => readHere.push(stage) }
    const asked = () => ask(server, { question: 'walnuts' })

    const checkout = checkoutOf(owner as LocalContext)
    const unlock = takeReadingLock(checkout)
    expect(await asked()).to.include({ status: 'nothing', behind: true })
    await addPrivate(owner, { path: 'hr/' })
    await failsWith('still_reading', asked())
    await removePrivate(owner, { path: 'hr/' })
    unlock()

    while ((await asked()).behind) await sleep(100)
    expect(await textsOf(server, 'walnuts')).to.eql(['Walnuts'])
    expect([readHere, readsSessions(checkout)]).to.eql([[], false])
  })
})

describe('catching up with a worktree', () => {
  it('lists it again only if a file may have come or gone', async () => {
    const bin = scratchDir('bin')
    const log = join(bin, 'log')
    const machine = scratchMachine()
    writeFileSync(
      join(bin, 'git'),
      `#!/bin/sh\necho "$@" >> ${log}\nexec ${findProgram(machine, 'git')} "$@"\n`,
      { mode: 0o755 },
    )
    machine.env.PATH = `${bin}:${machine.env.PATH}`
    const { repo, owner, agent } = scratchProject(
      {
        '.gitignore': '*.log\n',
        'src/a.md': 'A\n',
        'src/b.md': 'B\n',
        'src/x.log': 'Pecan\n',
        'hr/pay.md': 'Cashew pay\n',
      },
      machine,
    )
    /** What a question finds after a change, and whether git had to list the worktree for it. */
    const after = async (change: () => unknown, word: string) => {
      // A file that has only just changed is always looked at twice.
      await sleep(20)
      await point(owner)
      writeFileSync(log, '')
      await change()
      return [(await textsOf(agent, word)).length, readFileSync(log, 'utf8').includes('ls-files')]
    }
    const saveByRenaming = () => {
      repo.write({ 'src/a.tmp': 'Almond\n' })
      renameSync(join(repo.root, 'src/a.tmp'), join(repo.root, 'src/a.md'))
    }
    expect(await after(() => repo.write({ 'src/a.md': 'Walnut\n' }), 'walnut')).to.eql([1, false])
    expect(await after(saveByRenaming, 'almond')).to.eql([1, false])
    expect(await after(() => {}, 'cashew')).to.eql([1, false])
    expect(await after(() => addPrivate(owner, { path: 'hr' }), 'cashew')).to.eql([0, false])
    expect(await after(() => repo.write({ 'src/b.md': 'Cashew pay\n' }), 'cashew')).to.eql([0, false])
    expect(await after(() => repo.write({ 'src/c.md': 'Quince\n' }), 'quince')).to.eql([1, true])
    expect(await after(() => repo.write({ '.gitignore': '\n' }), 'pecan')).to.eql([1, true])
    expect(await after(() => repo.write({ 'src/a.md': null }), 'almond')).to.eql([0, true])
  })
})
