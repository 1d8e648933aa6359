import fs, { existsSync, readdirSync, readlinkSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { createContext, point, remember } from '../../src'
import { resetPrivate } from '../../src/actions/privacy/reset-private'
import { openSqlite } from '../../src/store/sqlite'
import { scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'

const DESCRIPTORS = '/proc/self/fd'
const isOpen = (path: string) =>
  readdirSync(DESCRIPTORS)
    .filter((fd) => existsSync(join(DESCRIPTORS, fd)))
    .some((fd) => `${readlinkSync(join(DESCRIPTORS, fd))}/`.startsWith(`${path}/`))

describe('where an open file cannot be renamed, as on Windows', () => {
  const rename = fs.renameSync
  before(function () {
    if (!existsSync(DESCRIPTORS)) this.skip()
    fs.renameSync = (from, to) => {
      if (isOpen(String(from))) throw Object.assign(new Error('resource busy or locked'), { code: 'EBUSY' })
      rename(from, to)
    }
  })
  after(() => {
    fs.renameSync = rename
  })

  async function movedProject() {
    const { owner, repo, machine } = scratchProject()
    const { folder } = await point(owner)
    await remember(owner, { fact: 'Walnuts are counted twice' })
    const cwd = `${repo.root}-moved`
    renameSync(repo.root, cwd)
    return { owner, folder, cwd, machine }
  }

  it('follows a moved repo while another process has its memory open', async () => {
    const { owner: other, folder, cwd, machine } = await movedProject()
    const moved = createContext({ cwd, machine })
    await remember(moved, { fact: 'Pecans are never counted' })
    expect((await point(moved)).folder).to.equal(folder)
    expect(await textsOf({ ...other, cwd }, 'counted')).to.have.length(2)
    moved.close()
  })

  it('resets damaged rules, and says what to close if another process has them open', async () => {
    const { owner } = scratchProject()
    const path = join((await point(owner)).folder, 'access.db')
    owner.close()
    const other = openSqlite(path)
    writeFileSync(path, 'no longer a database, though long enough to be taken for one'.repeat(9))
    expect((await failsWith('store_busy', resetPrivate(owner))).hint).to.include('Stop your agents')
    other.close()
    expect((await resetPrivate(owner)).keptAt).to.match(/damaged$/)
  })
})
