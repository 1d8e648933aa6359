import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { point } from '../../src/actions/point'
import { remember } from '../../src/actions/remember'
import { show } from '../../src/actions/show'
import { status } from '../../src/actions/status'
import { refsOf, scratchProject, textsOf } from '../support/project'
import { repoAt, scratchRepo } from '../support/repo'
import { scratchDir } from '../support/scratch'

describe('reading files', () => {
  const guide = '# Shop\n\nHello.\n\n## Backups\n\nThe café is saved nightly.\n'

  it('cites the section of a document, however the file was saved', async () => {
    const { owner } = scratchProject({
      'plain.md': guide,
      'bom.md': `\ufeff${guide.replaceAll('\n', '\r\n')}`,
      'wide.md': Buffer.from(`\ufeff${guide}`, 'utf16le'),
      'latin.md': Buffer.from(guide, 'latin1'),
    })
    for (const path of ['plain.md', 'bom.md', 'wide.md', 'latin.md']) {
      const { answers } = await ask(owner, { question: 'is the café saved?', path })
      expect(answers.map(({ text, source }) => [source.ref, text])).to.eql([
        [`${path}:5`, '## Backups\n\nThe café is saved nightly.'],
      ])
    }
  })

  it('follows edits, new files in new or empty folders, and deletions', async () => {
    const { repo, owner } = scratchProject({ 'a.txt': 'walnut' })
    mkdirSync(join(repo.root, 'empty/inner'), { recursive: true })
    await point(owner)
    await point(owner)
    repo.write({ 'empty/inner/c.txt': 'pecan' })
    expect(await refsOf(owner, 'pecan')).to.eql(['empty/inner/c.txt:1'])
    repo.write({ 'a.txt': '\n\nwalnut', 'new/b.txt': 'almond' })
    expect([await refsOf(owner, 'walnut'), await refsOf(owner, 'almond')]).to.eql([
      ['a.txt:3'],
      ['new/b.txt:1'],
    ])
    repo.write({ 'a.txt': null })
    expect(await refsOf(owner, 'walnut')).to.eql([])
  })

  it('checks a cited file even when a server has just looked', async () => {
    const { repo, agent } = scratchProject({ 'a.txt': 'walnut' })
    const server = { ...agent, lookEvery: 60_000 }
    await refsOf(server, 'walnut')
    repo.write({ 'a.txt': '\nwalnut', 'b.txt': 'almond' })
    expect(await refsOf(server, 'almond')).to.eql([])
    expect(await refsOf(server, 'walnut')).to.eql(['a.txt:2'])
  })

  it('gives each worktree its own files and one memory', async () => {
    const { repo, owner } = scratchProject({ 'a.txt': 'walnut', 'same.txt': 'pecan' })
    const cwd = join(scratchDir(), 'second')
    repo.git('worktree', 'add', '-q', cwd)
    repoAt(cwd).write({ 'a.txt': 'almond' })
    const second = { ...owner, cwd }
    await remember(second, { fact: 'Deploys are frozen' })
    expect([await refsOf(second, 'almond'), await refsOf(second, 'walnut')]).to.eql([['a.txt:1'], []])
    expect([await refsOf(owner, 'almond'), await refsOf(owner, 'walnut')]).to.eql([[], ['a.txt:1']])
    expect(await textsOf(owner, 'frozen deploys')).to.eql(['Deploys are frozen'])
    expect((await status(owner)).tiers.warm, 'the unchanged file is stored once').to.equal(3)

    repo.git('worktree', 'remove', '--force', cwd)
    await point(owner)
    expect((await status(owner)).tiers.warm).to.equal(2)
  })

  it('is one memory from a subfolder or through a symlink', async () => {
    const { repo, owner } = scratchProject({ 'src/a.txt': 'walnut' })
    const link = join(scratchDir(), 'link')
    symlinkSync(repo.root, link)
    const { folder } = await point(owner)
    expect((await point({ ...owner, cwd: join(link, 'src') })).folder).to.equal(folder)
    expect((await show(owner, { ref: join(link, 'src/a.txt') })).answers[0]?.text).to.equal('walnut')
  })

  it('never reads ignored files or through symlinks', async () => {
    const { repo, owner } = scratchProject({ '.gitignore': 'build/\n', 'docs/a.txt': 'plain' })
    const outside = scratchDir()
    writeFileSync(join(outside, 'a.txt'), 'walnut')
    repo.write({ 'build/out.txt': 'walnut' })
    symlinkSync(join(outside, 'a.txt'), join(repo.root, 'link.txt'))
    rmSync(join(repo.root, 'docs'), { recursive: true })
    symlinkSync(outside, join(repo.root, 'docs'))
    expect(await refsOf(owner, 'walnut')).to.eql([])
  })

  it('skips and counts binaries, lockfiles, bundles, huge files and submodules', async () => {
    const { repo, owner } = scratchProject({
      'logo.png': Buffer.from('walnut\0\0\0\x01\x02'),
      'yarn.lock': 'walnut',
      'app.min.js': 'walnut',
      'bundle.js': 'var walnut=1;'.repeat(1000),
      'dump.sql': 'walnut\n'.repeat(800_000),
    })
    const inner = scratchRepo({ 'a.txt': 'walnut' })
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', inner.root, 'vendor')
    expect((await point(owner)).skipped).to.eql({
      binary: 1,
      lockfile: 1,
      minified: 2,
      large: 1,
      submodule: 1,
    })
    expect(await refsOf(owner, 'walnut')).to.eql([])
    expect(await refsOf({ ...owner, cwd: join(repo.root, 'vendor') }, 'walnut')).to.eql(['a.txt:1'])
  })

  it('takes paths with spaces, a leading dash, or accents in either form', async () => {
    const { owner } = scratchProject({ '-rf.txt': 'walnut', 'my docs/re\u0301sume\u0301.txt': 'almond' })
    expect([await refsOf(owner, 'walnut'), await refsOf(owner, 'almond')]).to.eql([
      ['-rf.txt:1'],
      ['my docs/résumé.txt:1'],
    ])
    for (const ref of ['my docs/résumé.txt', '.\\my docs\\re\u0301sume\u0301.txt:1'])
      expect((await show(owner, { ref })).answers[0]?.text).to.equal('almond')
  })

  it('takes a folder however it is typed', async () => {
    const { repo, owner } = scratchProject({
      'src/a.txt': 'walnut',
      'src-old/a.txt': 'walnut too',
      'docs/b.txt': 'x',
    })
    const docs = { ...owner, cwd: join(repo.root, 'docs') }
    const ways = [
      [owner, './src/'],
      [owner, 'src\\'],
      [owner, join(repo.root, 'src')],
      [docs, '../src'],
      [docs, 'src'],
    ] as const
    for (const [context, path] of ways)
      expect(
        (await ask(context, { question: 'walnut', path })).answers.map(({ paths }) => paths),
        path,
      ).to.eql([['src/a.txt']])
  })

  it('finds its memory after the repo is moved, and gives a copy its own', async () => {
    const { repo, owner } = scratchProject({ 'a.txt': 'walnut' })
    await remember(owner, { fact: 'Deploys are frozen' })
    const copy = scratchDir('copy')
    repo.git('clone', '-q', repo.root, copy)
    const cwd = join(scratchDir(), 'renamed')
    renameSync(repo.root, cwd)
    expect(await textsOf({ ...owner, cwd: copy }, 'frozen deploys')).to.eql([])
    expect(await textsOf({ ...owner, cwd }, 'frozen deploys')).to.eql(['Deploys are frozen'])
    expect(await refsOf({ ...owner, cwd }, 'walnut')).to.eql(['a.txt:1'])
  })
})
