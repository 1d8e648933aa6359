import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { listHidden } from '../../src/actions/privacy/list-hidden'
import { removePrivate } from '../../src/actions/privacy/remove-private'
import { remember } from '../../src/actions/remember'
import { refsOf, scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'
import { repoAt, scratchRepo } from '../support/repo'
import { scratchDir } from '../support/scratch'

const FILES = { 'hr/pay.md': 'walnut pay', 'docs/a.md': 'walnut docs', 'a.key': 'walnut key' }

function withInner(kind: 'submodule' | 'clone' = 'submodule') {
  const project = scratchProject()
  const { repo, owner, agent } = project
  const add = kind === 'clone' ? ['clone'] : ['-c', 'protocol.file.allow=always', 'submodule', 'add']
  repo.git(...add, '-q', scratchRepo(FILES).root, 'vendor/sub')
  const cwd = join(repo.root, 'vendor/sub')
  return { ...project, cwd, inner: { owner: { ...owner, cwd }, agent: { ...agent, cwd } } }
}

describe('a repo inside another', () => {
  for (const kind of ['submodule', 'clone'] as const)
    it(`is hidden whole while the outer repo marks it, as a ${kind}`, async () => {
      const { owner, inner } = withInner(kind)
      await remember(inner.owner, { fact: 'A walnut is no nut' })
      expect(await refsOf(inner.agent, 'walnut')).to.have.length(3)
      await addPrivate(owner, { path: 'vendor/sub' })
      expect([await refsOf(inner.agent, 'walnut'), await refsOf(inner.agent, 'start')]).to.eql([[], []])
      expect(await refsOf(inner.owner, 'walnut')).to.have.length(4)
      expect((await listHidden(inner.owner)).hidden[0]?.reason).to.include('this repo is marked private')
      await removePrivate(owner, { path: 'vendor/sub' })
      expect(await refsOf(inner.agent, 'walnut')).to.have.length(3)
    })

  const seenUnder = {
    vendor: [],
    'vendor/sub/hr': ['docs/a.md:1'],
    'vendor/*/hr/pay.md': ['docs/a.md:1'],
    '**/hr/*.md': ['docs/a.md:1'],
    'pay.*': ['docs/a.md:1'],
    'hr/pay.md': ['docs/a.md:1', 'hr/pay.md:1'],
    '!*.key': ['docs/a.md:1', 'hr/pay.md:1'],
  }
  for (const [path, seen] of Object.entries(seenUnder))
    it(`reads the outer rule ${path} from its own place`, async () => {
      const { owner, inner } = withInner()
      await addPrivate(owner, { path })
      expect(await refsOf(inner.agent, 'walnut')).to.have.members(seen)
    })

  it('stays hidden from a worktree elsewhere, two repos deep, and after it is moved', async () => {
    const { repo, owner, agent, cwd } = withInner()
    await addPrivate(owner, { path: 'vendor/sub' })
    const elsewhere = join(scratchDir(), 'tree')
    repoAt(cwd).git('worktree', 'add', '-q', elsewhere)
    repoAt(cwd).git('clone', '-q', '.', 'deep')
    for (const place of [elsewhere, join(cwd, 'deep')])
      expect(await refsOf({ ...agent, cwd: place }, 'walnut')).to.eql([])
    repo.git('mv', 'vendor/sub', 'sub')
    expect(await refsOf({ ...agent, cwd: join(repo.root, 'sub') }, 'walnut')).to.eql([])
    expect(await refsOf({ ...owner, cwd: join(repo.root, 'sub') }, 'walnut')).to.have.length(3)
  })

  it('answers nothing while the outer rules cannot be read', async () => {
    const { owner, inner } = withInner()
    const { folder } = await point(owner)
    owner.close()
    writeFileSync(join(folder, 'access.db'), 'not a database')
    await failsWith('outer_rules_lost', refsOf(inner.agent, 'walnut'))
  })
})
