import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import { ask } from '../../src/actions/ask'
import { point } from '../../src/actions/point'
import { readCommits } from '../../src/repo/commits'
import { readBlobs } from '../../src/repo/files'
import { findRepo } from '../../src/repo/find-repo'
import { refsOf, scratchProject } from '../support/project'
import { seeded } from '../support/property'
import { repoAt } from '../support/repo'
import { scratchDir } from '../support/scratch'

describe('reading commits', () => {
  it('cites the sha, author, date and paths, with both sides of a rename', async () => {
    const { repo, owner } = scratchProject({ 'old/queue.ts': 'export const queue = []\n' })
    repo.git('mv', 'old', 'src')
    const sha = repo.commit('Drop Redis\n\nOne backup now covers both.', {}, '2026-08-19T09:12:00Z')
    const [answer] = (await ask(owner, { question: 'why did we drop Redis?' })).answers
    expect(answer).to.deep.include({
      text: 'Drop Redis\n\nOne backup now covers both.',
      paths: ['old/queue.ts', 'src/queue.ts'],
      source: {
        kind: 'commit',
        ref: sha,
        label: `commit ${sha.slice(0, 8)} 2026-08-19`,
        at: '2026-08-19T09:12:00Z',
        author: 'Test Author',
      },
    })
  })

  it('reads every local branch, and lets go of one that is deleted', async () => {
    const { repo, owner } = scratchProject()
    repo.git('switch', '-qc', 'feature/walnut')
    const sha = repo.commit('Try walnuts')
    repo.git('switch', '-q', 'main')
    expect(await refsOf(owner, 'walnuts')).to.eql([sha])
    repo.git('branch', '-D', 'feature/walnut')
    expect(await refsOf(owner, 'walnuts')).to.eql([])
  })

  it('drops a rewritten commit, even after git has collected it', async () => {
    const { repo, owner } = scratchProject()
    repo.commit('Try walnuts')
    await point(owner)
    repo.git('commit', '-q', '--amend', '--allow-empty', '-m', 'Try almonds')
    repo.git('reflog', 'expire', '--expire=now', '--all')
    repo.git('gc', '-q', '--prune=now')
    expect(await refsOf(owner, 'walnuts')).to.eql([])
    expect(await refsOf(owner, 'almonds')).to.eql([repo.git('rev-parse', 'HEAD')])
  })

  it('rests a merge on what it brought in', async () => {
    const { repo, owner, agent } = scratchProject()
    repo.git('switch', '-qc', 'side')
    repo.commit('Configure', { '.env': 'A=1' })
    repo.git('switch', '-q', 'main')
    repo.git('merge', '-q', '--no-ff', '-m', 'Bring in the walnut settings', 'side')
    expect(await refsOf(owner, 'walnut')).to.have.length(1)
    expect(await refsOf(agent, 'walnut')).to.eql([])
  })

  it('reads a detached HEAD', async () => {
    const { repo, owner } = scratchProject()
    repo.git('switch', '-q', '--detach')
    const sha = repo.commit('Try walnuts')
    expect(await refsOf(owner, 'walnuts')).to.eql([sha])
  })

  it('reads a shallow clone, and the rest once it is deepened', async () => {
    const { repo, owner } = scratchProject()
    const older = repo.commit('Try walnuts')
    const newer = repo.commit('Try almonds')
    const cwd = scratchDir('shallow')
    repo.git('clone', '-q', '--depth=1', `file://${repo.root}`, cwd)
    expect([await refsOf({ ...owner, cwd }, 'walnuts'), await refsOf({ ...owner, cwd }, 'almonds')]).to.eql([
      [],
      [newer],
    ])
    repoAt(cwd).git('fetch', '-q', '--unshallow')
    expect(await refsOf({ ...owner, cwd }, 'walnuts')).to.eql([older])
  })

  it('reads a partial clone without fetching', async () => {
    const body = 'a line that stays\n'.repeat(30)
    const { repo, owner } = scratchProject({ 'a.txt': body })
    const sha = repo.commit('Move the walnuts', { 'a.txt': null, 'b.txt': `${body}more\n` })
    repo.git('config', 'uploadpack.allowFilter', 'true')
    const cwd = scratchDir('partial')
    repo.git('clone', '-q', '--filter=blob:none', `file://${repo.root}`, cwd)
    rmSync(repo.root, { recursive: true })
    expect(await refsOf({ ...owner, cwd }, 'walnuts')).to.eql([sha])
  })

  it('is not misled by a config that changes what git log prints', async () => {
    const { repo, owner, machine } = scratchProject()
    repo.commit('Add the café menu', { 'menü.txt': 'x' })
    repo.git('notes', 'add', '-m', 'an unrelated note')
    const log =
      '[log]\nshowSignature=true\ndecorate=full\ndate=relative\nshowRoot=false\n[format]\npretty=oneline\n'
    const rest =
      '[color]\nui=always\n[i18n]\nlogOutputEncoding=UTF-16\n[diff]\nrenames=copies\nrelative=true\n'
    writeFileSync(join(machine.home, '.gitconfig'), log + rest)
    const [answer] = (await ask(owner, { question: 'cafe', sources: ['commit'] })).answers
    expect(answer).to.deep.include({ text: 'Add the café menu', paths: ['menü.txt'] })
  })

  it("parses git's output for any message, file name and content", async () => {
    const { repo, machine } = scratchProject()
    const found = findRepo(machine, repo.root)
    const name = fc.constantFrom('M', 'R100', '-n', 'a b', 'new\nline', `${'f'.repeat(40)} 1 x\n`, 'é"\\')
    const message = fc.stringMatching(/^(M|R100|[\da-f]{40} 12 who|[!-~]{1,30})(\n\n[!-~]{1,30})?$/)
    const content = fc.uint8Array({ maxLength: 200_000, size: 'xlarge' }).map((bytes) => Buffer.from(bytes))
    let run = 0
    const property = fc.asyncProperty(message, name, content, async (text, file, bytes) => {
      const path = `${run++}/${file}`
      const sha = repo.commit(text, { [path]: bytes })
      const read: unknown[] = []
      for await (const commit of readCommits(found, [sha])) read.push([commit.message, commit.paths])
      const blob = repo.git('hash-object', '--', path)
      for await (const blobRead of readBlobs(found, [blob, '0'.repeat(40), blob], 1e6))
        read.push(blobRead?.equals(bytes))
      expect(read).to.eql([[text, [path]], true, undefined, true])
    })
    await fc.assert(property, seeded(15))
  })
})
