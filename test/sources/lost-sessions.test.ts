import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { teammateScope } from '../../src/access/scopes'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { allPassages } from '../../src/store/memory/read-passages'
import { scratchProject, textsOf } from '../support/project'
import { scratchDir } from '../support/scratch'
import {
  type Beat,
  cursorDatabase,
  setCursorKeys,
  writeClaudeSession,
  writeCodexSession,
  writeCursorTranscript,
} from '../support/sessions'

describe('a session from a folder that knos never saw', () => {
  async function start() {
    const project = scratchProject({ 'src/queue.ts': '', 'hr/pay.md': '' })
    const { repo, machine, owner, agent } = project
    await addPrivate(owner, { path: 'hr/pay.md' })
    const gone = join(scratchDir(), 'old/shop')
    const claude = (directory: string, ...beats: Beat[]) =>
      writeClaudeSession(machine.home, { directory, beats })
    const codex = (directory: string, git: object, ...beats: Beat[]) => {
      const { file } = writeCodexSession(machine.home, { directory, beats })
      writeFileSync(file, readFileSync(file, 'utf8').replace('"git":{}', `"git":${JSON.stringify(git)}`))
    }
    const found = async () => {
      await point(owner)
      return textsOf(agent, 'otter')
    }
    const sharedIn = (edition: number) =>
      allPassages(
        teammateScope(checkoutOf(owner), [
          { folder: 'src', branch: 'main', commits: 'related', sessions: true, edition },
        ]),
        { kinds: ['session'] },
      )
    return { ...project, gone, claude, codex, found, sharedIn, head: repo.git('rev-parse', 'HEAD') }
  }

  it('is found by a commit that it names, brings the others of that folder, and stays out of an older share', async () => {
    const { repo, gone, claude, found, sharedIn } = await start()
    claude(gone, { person: 'otter quiet' })
    claude(join(gone, 'hr'), { person: 'otter private' }, { read: 'pay.md' })
    claude(gone, { person: 'otter stranger' }, { run: 'git log --oneline', prints: 'abcdef1 Other work' })
    claude(join(dirname(gone), 'other'), { person: 'otter unproven' }, { edit: 'src/queue.ts' })
    expect(await found()).to.eql([])
    claude(
      gone,
      { person: 'otter proven' },
      { edit: 'src/queue.ts' },
      { run: 'git log --oneline', prints: repo.git('log', '--oneline') },
    )
    expect(await found()).to.have.members(['otter quiet', 'otter proven'])
    expect([sharedIn(1).length, sharedIn(2).length]).to.eql([0, 1])
  })

  it('keeps to the private rules when it began below the top', async () => {
    const { owner, gone, codex, found, head } = await start()
    codex(join(gone, 'hr'), { commit_hash: head }, { person: 'otter private' }, { read: 'pay.md' })
    expect(await found()).to.eql([])
    expect(await textsOf(owner, 'otter')).to.eql(['otter private'])
  })

  it('keeps to them in a removed worktree inside the repo', async () => {
    const { repo, claude, found } = await start()
    for (const read of ['hr/pay.md', 'src/queue.ts'])
      claude(join(repo.root, '.claude/worktrees/fix'), { person: `otter ${read[0]}` }, { read })
    expect(await found()).to.eql(['otter s'])
  })

  it('is left alone if it names another remote, or another project has the commit too', async () => {
    const { repo, owner, gone, codex, found, head } = await start()
    repo.git('remote', 'add', 'origin', 'git@example.invalid:ada/shop.git')
    codex(
      `${gone}1`,
      { commit_hash: head, repository_url: 'https://example.invalid/ada/shop' },
      { person: 'otter ours' },
    )
    codex(
      `${gone}2`,
      { commit_hash: head, repository_url: 'https://example.invalid/bob/shop' },
      { person: 'otter fork' },
    )
    expect(await found()).to.eql(['otter ours'])
    const clone = scratchDir()
    repo.git('clone', '-q', '.', clone)
    repo.git('-C', clone, 'remote', 'set-url', 'origin', 'git@example.invalid:bob/shop.git')
    await point({ ...owner, cwd: clone })
    codex(`${gone}3`, { commit_hash: head }, { person: 'otter either' })
    expect(await found()).to.eql(['otter ours'])
  })

  it('is found in Cursor by the pane of one workspace, and not of two', async () => {
    const { repo, machine, found } = await start()
    const file = cursorDatabase(machine.home)
    const chat = (text: string) => ({ createdAt: 5000, conversation: [{ type: 1, text }] })
    setCursorKeys(file, 'cursorDiskKV', {
      'composerData:a': chat('otter one'),
      'composerData:b': chat('otter two'),
    })
    for (const [name, folder, chats] of [
      ['w1', repo.root, ['a', 'b']],
      ['w2', scratchDir(), ['b']],
    ] as const) {
      const workspace = join(file, '../../workspaceStorage', name)
      mkdirSync(workspace, { recursive: true })
      writeFileSync(join(workspace, 'workspace.json'), JSON.stringify({ folder: `file://${folder}` }))
      const views = Object.fromEntries(chats.map((id) => [`workbench.panel.aichat.view.${id}`, {}]))
      setCursorKeys(join(workspace, 'state.vscdb'), 'ItemTable', {
        'workbench.panel.composerChatViewPane.p': views,
      })
    }
    expect(await found()).to.eql(['otter one'])
  })

  it('is read from a Cursor transcript in plain text, once beside its JSON twin', async () => {
    const { repo, machine, owner, found } = await start()
    const { file } = writeCursorTranscript(machine.home, {
      directory: repo.root,
      id: 'c',
      beats: [{ person: 'otter ask' }],
    })
    const ask = (words: string) => `user:\n<user_query>\n${words}\n</user_query>\n\nassistant:\n`
    const text = [
      `${ask('otter ask')}otter reply\n[Tool call] Write\n  path: src/queue.ts\n  contents: otter\ncode\n\n[Tool result] Write\n`,
      `assistant:\n[Thinking] otter thought\n`,
      `${ask('otter private')}[Tool call] ReadLints\n  paths: ["hr/pay.md"]\n`,
    ]
    writeFileSync(join(file, '../../c.txt'), text.join('\n'))
    expect(await found()).to.have.members(['otter ask', 'otter reply'])
    expect(await textsOf(owner, 'otter')).to.have.length(3)
  })
})
