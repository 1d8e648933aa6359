import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { addPrivate, ask, grants, remember, share, status, verify } from '../../src'
import { randomAddress } from '../support/chain'
import { textsOf } from '../support/project'
import { repoAt, type ScratchRepo, scratchRepo } from '../support/repo'
import { scratchDir } from '../support/scratch'
import { ledgerFiles, ledgerProject, SRC_FILES } from '../support/sharing'

describe('a share, when the repo at its path changes', () => {
  const reader = randomAddress()
  let project: ReturnType<typeof ledgerProject>
  let repo: ScratchRepo
  const shared = () => ledgerFiles(project.owner, { onBehalfOf: reader })
  const shareSrc = async () => {
    await share(project.owner, { folders: ['src'], reader })
    expect(await shared()).to.eql(SRC_FILES)
  }
  const empty = () => {
    rmSync(repo.root, { recursive: true })
    mkdirSync(repo.root)
  }
  /** Returns the URL of a copy of the repo as it is now. */
  const publish = () => {
    const remote = scratchDir('remote')
    repo.git('clone', '-q', '--bare', '.', remote)
    return `file://${remote}`
  }
  const cloneHere = (url: string, ...flags: string[]) => {
    empty()
    repo.git('clone', '-q', ...flags, url, '.')
  }
  const startAnother = () => {
    empty()
    repo.git('init', '-q', '-b', 'main')
    repo.commit('Start', {
      'src/secret.md': 'The ledger of another client.\n',
      'src/pay.md': 'Walnut pay.\n',
    })
  }

  beforeEach(() => {
    project = ledgerProject()
    repo = project.repo
  })
  afterEach(() => project.owner.close())

  it('does not serve an unrelated repo, in which the private rules still hold', async () => {
    const other = randomAddress()
    await addPrivate(project.owner, { path: 'src/pay.md' })
    await share(project.owner, { folders: ['src'], reader: other })
    await shareSrc()
    startAnother()

    expect(await shared()).to.equal('not_shared')
    expect(await textsOf(project.owner, 'walnut')).to.eql(['Walnut pay.'])
    expect(await textsOf(project.agent, 'walnut')).to.eql([])
    expect((await status(project.owner)).shares).to.eql([])
    expect((await grants(project.owner)).grants).to.have.length(2)

    await share(project.owner, { folders: ['src'], reader })
    expect(await shared()).to.eql(['src/secret.md'])
    expect(await ledgerFiles(project.owner, { onBehalfOf: other })).to.equal('not_shared')
  })

  it('serves not even a fact while the folder holds no history, and resumes when the repo is back', async () => {
    await shareSrc()
    await remember(project.owner, { fact: 'Pecans are counted twice', paths: ['src'] })
    const pecans = async () => (await ask(project.owner, { question: 'pecans', onBehalfOf: reader })).status
    const aside = join(scratchDir(), 'shop')
    renameSync(repo.root, aside)
    mkdirSync(repo.root)
    repo.git('init', '-q', '-b', 'main')
    expect(await pecans()).to.equal('not_shared')
    rmSync(repo.root, { recursive: true })
    renameSync(aside, repo.root)
    expect(await pecans()).to.equal('answered')
  })

  it('is suspended for a fork, though that has the same root', async () => {
    const [origin, fork] = [publish(), publish()]
    cloneHere(origin)
    await shareSrc()
    cloneHere(fork)
    expect(await shared()).to.equal('not_shared')
  })

  it('is suspended for another copy of the template that it began as', async () => {
    const template = scratchDir('template')
    cpSync(repo.root, template, { recursive: true })
    repo.commit('Make it ours')
    await shareSrc()
    empty()
    cpSync(template, repo.root, { recursive: true })
    expect(await shared()).to.equal('not_shared')
  })

  it('is suspended when the same clone is given an unrelated history', async () => {
    await shareSrc()
    const other = scratchRepo()
    other.commit('Start', { 'src/secret.md': 'The ledger of another client.\n' }, '2020-01-01T00:00:00Z')
    repo.git('fetch', '-q', other.root, 'main')
    repo.git('reset', '-q', '--hard', 'FETCH_HEAD')
    expect(await shared()).to.equal('not_shared')
    const [{ state, warning }] = (await status(project.owner)).shares
    expect(state).to.equal('suspended')
    expect(warning).to.match(/different history.*share it again/)
    expect((await grants(project.owner)).grants.map(({ here }) => here)).to.eql(['suspended'])
    expect(await verify(project.owner, { folder: 'src', reader })).to.include({
      live: true,
      here: 'suspended',
    })
  })

  it('goes on through a rewrite from the root, and a new remote', async () => {
    await shareSrc()
    repo.git('commit', '-q', '--amend', '-m', 'Start the project again')
    repo.git('remote', 'add', 'origin', publish())
    expect(await shared()).to.eql(SRC_FILES)
  })

  it('goes on in a fresh clone of the same origin, shallow or not, and as that is cut and deepened', async () => {
    repo.commit('Go on')
    const origin = publish()
    cloneHere(origin)
    await shareSrc()
    cloneHere(origin)
    expect(await shared()).to.eql(SRC_FILES)
    const upstream = repoAt(scratchDir('upstream'))
    upstream.git('clone', '-q', origin, '.')
    cloneHere(origin, '--depth', '1')
    expect(await shared()).to.include.members(SRC_FILES)
    upstream.commit('Go further', {}, '2026-02-01T00:00:00Z')
    upstream.git('push', '-q')
    repo.git('fetch', '-q', '--depth', '1')
    repo.git('reset', '-q', '--hard', 'origin/main')
    expect(await shared()).to.include.members(SRC_FILES)
    repo.git('fetch', '-q', '--unshallow')
    expect(await shared()).to.include.members(SRC_FILES)
  })

  it('goes on in a copy that is put back from a backup', async () => {
    await shareSrc()
    const backup = scratchDir('backup')
    cpSync(repo.root, backup, { recursive: true })
    empty()
    cpSync(backup, repo.root, { recursive: true })
    expect(await shared()).to.eql(SRC_FILES)
  })
})
