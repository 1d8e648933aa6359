import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { status } from '../../src/actions/status'
import { openSqlite } from '../../src/store/sqlite'
import { MINUTE } from '../../src/text/time'
import { scratchProject, textsOf } from '../support/project'
import { repoAt, scratchRepo } from '../support/repo'
import { scratchDir } from '../support/scratch'
import {
  appendRecords,
  type Beat,
  cursorDatabase,
  SESSION_FORMATS,
  writeClaudeSession,
  writeCursorChat,
} from '../support/sessions'

/** A second repo beside the first, with a name that gives the same history folder. */
function siblingOf(root: string) {
  const sibling = repoAt(`${root}_`)
  mkdirSync(sibling.root)
  sibling.git('init', '-q')
  return sibling.root
}

describe('agent sessions', () => {
  for (const { name, host, write } of SESSION_FORMATS)
    it(`of ${name} are cited, caught up with, kept private and kept apart from other repos`, async () => {
      const { repo, machine, owner, agent } = scratchProject({ 'src/queue.ts': '', '.gitignore': '.env' })
      const edit = join(repo.root, 'src/queue.ts')
      const session = write(machine.home, {
        directory: repo.root,
        beats: [{ person: 'Drop marmalade' }, { edit }],
      })
      const other = scratchRepo().root
      write(machine.home, { directory: other, beats: [{ person: 'Other marmalade' }, { edit }] })
      await point(owner)
      const { answers } = await ask(agent, { question: 'marmalade' })
      expect(answers.map(({ text, paths }) => [text, paths])).to.eql([['Drop marmalade', ['src/queue.ts']]])
      expect(answers[0].source).to.include({ kind: 'session', ref: session.id, host, author: 'person' })
      expect(answers[0].source.at).to.match(/^2026-03-01/)

      session.append({ person: 'More marmalade' }, { person: 'Secret marmalade' }, { shell: 'cat .env' })
      expect(await textsOf(agent, 'marmalade')).to.have.members(['Drop marmalade', 'More marmalade'])
      rmSync(session.file)
      expect((await point(owner)).counts.session).to.equal(3)
    })

  const start = () => {
    const project = scratchProject({ 'src/queue.ts': '' })
    const session = (directory: string, ...beats: Beat[]) =>
      writeClaudeSession(project.machine.home, { directory, beats })
    const found = async () => {
      await point(project.owner)
      return textsOf(project.owner, 'otter')
    }
    return { ...project, root: project.repo.root, session, found }
  }

  it('are not read until the person has pointed at the repo, nor after --no-sessions', async () => {
    const { root, owner, session, found } = start()
    session(root, { person: 'otter' })
    expect(await textsOf(owner, 'otter')).to.eql([])
    await point(owner, { sessions: false })
    expect(await textsOf(owner, 'otter')).to.eql([])
    expect(await found()).to.eql(['otter'])
  })

  it('belong to the repo from a subfolder, a link or a worktree, but not from a repo inside it', async () => {
    const { repo, root, session, found } = start()
    const link = join(scratchDir(), 'link')
    const worktree = join(scratchDir(), 'feature')
    symlinkSync(root, link)
    repo.git('worktree', 'add', '-q', worktree)
    repo.git('init', '-q', 'vendor/lib')
    session(join(root, 'since-deleted'), { person: 'otter below' })
    session(link, { person: 'otter linked' })
    session(worktree, { person: 'otter branched' })
    session(join(root, 'vendor/lib'), { person: 'otter nested' })
    session(`${root}-old`, { person: 'otter lookalike' })
    expect(await found()).to.have.members(['otter below', 'otter linked', 'otter branched'])
  })

  it('follow a repo that has moved', async () => {
    const { root, owner, session, found } = start()
    await found()
    session(root, { person: 'otter' })
    renameSync(root, `${root}-moved`)
    expect(await textsOf({ ...owner, cwd: `${root}-moved` }, 'otter')).to.eql(['otter'])
  })

  it("started in the repo's parent are divided by the files that each exchange touches", async () => {
    const { root, session, found } = start()
    const sibling = siblingOf(root)
    session(dirname(root), { person: 'otter chat' }, { assistant: 'otter reply' })
    const roaming = session(dirname(root), { person: 'otter opening' })
    expect(await found()).to.eql([])
    roaming.append(
      ...[{ person: 'otter here' }, { read: join(root, 'src/queue.ts') }, { person: 'otter follow-up' }],
      ...[{ person: 'otter there' }, { edit: join(sibling, 'a.ts') }, { person: 'otter more there' }],
    )
    const ours = ['otter opening', 'otter here', 'otter follow-up']
    expect(await found()).to.have.members(ours)
    roaming.append({ person: 'otter still there' }, { person: 'otter back' }, { edit: join(root, 'b.ts') })
    expect(await found()).to.have.members([...ours, 'otter back'])
  })

  it('wait a minute before taking a new exchange that has touched nothing yet', async () => {
    const { root, machine, session, found } = start()
    const at = new Date(machine.now()).toISOString()
    session(
      dirname(root),
      { person: 'otter here' },
      { read: join(root, 'a.ts') },
      { person: 'otter unclear', at },
    )
    expect(await found()).to.eql(['otter here'])
    machine.advance(2 * MINUTE)
    expect(await found()).to.have.members(['otter here', 'otter unclear'])
  })

  it('repeat nothing in a fork, whose new turns are hidden by what the parent had read', async () => {
    const { root, owner, agent, session, found } = start()
    const { file, id } = session(root, { person: 'otter plans' }, { read: 'plans/next.md' })
    const fork = join(dirname(file), 'fork.jsonl')
    writeFileSync(fork, readFileSync(file, 'utf8').replaceAll(id, 'fork'))
    appendRecords(fork, {
      type: 'user',
      cwd: root,
      timestamp: '2026-03-02T00:00:00Z',
      message: { content: 'otter later' },
    })
    expect(await found()).to.have.members(['otter plans', 'otter later'])
    await addPrivate(owner, { path: 'plans/' })
    expect(await textsOf(agent, 'otter')).to.eql([])
  })

  it('are private for what a subagent read, through a link, from anywhere', async () => {
    const { repo, root, agent, session, found } = start()
    repo.write({ '.env': 'A=1' })
    symlinkSync('.env', join(root, 'settings'))
    const { file, id } = session(
      root,
      { person: 'otter settings' },
      { person: 'otter plain', at: '2026-03-01T11:00:00Z' },
    )
    appendRecords(join(dirname(file), id, 'subagents/agent-1.jsonl'), {
      type: 'assistant',
      isSidechain: true,
      sessionId: id,
      cwd: scratchDir(),
      timestamp: '2026-03-01T10:30:00Z',
      message: {
        content: [{ type: 'tool_use', name: 'Read', input: { file_path: join(root, 'settings') } }],
      },
    })
    expect(await found()).to.have.length(2)
    expect(await textsOf(agent, 'otter')).to.eql(['otter plain'])
  })

  it('are noticed when only the WAL of a live database has changed', async () => {
    const { root, machine, owner, found } = start()
    const chat = writeCursorChat(machine.home, { directory: root, beats: [{ person: 'otter one' }] })
    const editor = openSqlite(chat.file)
    editor.pragma('journal_mode = WAL')
    editor.prepare('SELECT count(*) FROM cursorDiskKV').get()
    await found()
    const before = readFileSync(chat.file)
    chat.append({ person: 'otter two' })
    expect(await textsOf(owner, 'otter')).to.have.members(['otter one', 'otter two'])
    expect(readFileSync(chat.file).equals(before)).to.equal(true)
    editor.close()
  })

  it('show in the status, with broken lines, files that gave nothing and files that cannot be read', async () => {
    const { root, machine, owner, session, found } = start()
    const { file } = session(root, { person: 'otter' })
    appendFileSync(file, '{"broken\n')
    const changed = join(dirname(file), 'changed-format.jsonl')
    appendRecords(changed, { kind: 'utterance', words: 'otter' })
    appendRecords(cursorDatabase(machine.home), { not: 'a database' })
    expect(await found()).to.eql(['otter'])
    const [claude, cursor] = (await status(owner)).histories
    expect(claude).to.deep.include({
      host: 'claude-code',
      sessions: 1,
      turns: 1,
      skipped: 1,
      silent: [changed],
    })
    expect(Date.parse(claude.lastRead)).to.be.closeTo(machine.now(), MINUTE)
    expect(cursor.unreadable).to.eql([
      { file: cursorDatabase(machine.home), error: 'file is not a database' },
    ])
  })
})
