import { existsSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import type { Context } from '../../src/access/context'
import { claim } from '../../src/actions/claim'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { status } from '../../src/actions/status'
import { lineage, processTable } from '../../src/claims/processes'
import { recognise } from '../../src/claims/recognise'
import { respond } from '../../src/hooks/respond'
import { hostNamed } from '../../src/hosts/hosts'
import { knosHome } from '../../src/machine'
import type { Holder } from '../../src/store/memory/claims'
import { openSqlite } from '../../src/store/sqlite'
import { MINUTE } from '../../src/text/time'
import { HOOK_PAYLOADS, type HookEvent, isDenial } from '../support/hosts'
import { scratchProject } from '../support/project'
import { scratchDir, scratchMachine } from '../support/scratch'

const QUEUE = { topic: 'queue migration', paths: ['src/queue'] }

function start() {
  const project = scratchProject({ 'src/queue/jobs.txt': '' })
  const { machine, repo, owner } = project
  const hook = (
    host: string,
    event: HookEvent,
    conversation: string,
    path = 'src/queue/jobs.txt',
    more = {},
  ) => {
    const facts = {
      conversation,
      directory: repo.root,
      path: path.startsWith('/') ? path : join(repo.root, path),
    }
    const payload = { ...HOOK_PAYLOADS[host](event, facts), ...more }
    return respond(machine, { named: host, payload, cwd: '/', parentPid: process.pid })
  }
  /** A server that this process started, as it starts the hooks. */
  const server = (name: string, conversation?: string): Context => {
    const agent = { id: name + conversation, name, conversation, pid: process.pid, parentPid: process.pid }
    return { ...owner, caller: { kind: 'agent', agent } }
  }
  return { ...project, hook, server }
}

describe('a hook', () => {
  for (const host of Object.keys(HOOK_PAYLOADS))
    it(`of ${host} denies a held path, naming the holder and the way past, and lets other edits be`, async () => {
      const { owner, hook } = start()
      await claim(owner, QUEUE)
      const reply = await hook(host, 'edit', 'c1', 'src/queue/new/File.txt')
      expect(isDenial(reply)).to.equal(true)
      expect(JSON.stringify(reply)).to.match(
        /held by the person at the command line for .*queue migration.*override/,
      )
      expect(await hook(host, 'edit', 'c1', 'src/queue-old.txt')).to.eql(hostNamed(host)?.hooks?.pass)
      expect(await hook(host, 'read', 'c1')).to.eql(hostNamed(host)?.hooks?.pass)
    })

  it("answers in the sender's terms when another host runs Claude Code's hooks", async () => {
    const { owner, machine, repo } = start()
    await claim(owner, QUEUE)
    const payload = HOOK_PAYLOADS.cursor('edit', {
      conversation: 'c',
      directory: repo.root,
      path: 'src/queue/a',
    })
    const { stdout } = await respond(machine, { named: 'claude-code', payload, cwd: '/', parentPid: 1 })
    expect(JSON.parse(stdout ?? '').permission).to.equal('deny')
  })

  it("does not take the Devin agent, which runs Claude Code's hooks, for Claude Code", async () => {
    const { hook, server } = start()
    await claim(server('devin'), QUEUE)
    expect(isDenial(await hook('claude-code', 'edit', 'c1'))).to.equal(true)
    expect(await hook('claude-code', 'edit', 'c1', undefined, { tool_name: 'edit' })).to.eql({})
  })

  it('denies the same file through a link, and in another worktree', async () => {
    const { owner, repo, hook } = start()
    const worktree = join(scratchDir(), 'feature')
    repo.git('worktree', 'add', '-q', worktree)
    symlinkSync('src/queue', join(repo.root, 'alias'))
    await claim(owner, QUEUE)
    for (const path of ['alias/jobs.txt', join(worktree, 'src/queue/jobs.txt')])
      expect(isDenial(await hook('codex', 'edit', 'c1', path))).to.equal(true)
  })

  it("lets the holder edit, which renews the claim, and records another's standing down", async () => {
    const { owner, machine, hook, server } = start()
    await claim(server('claude-code', 'mine'), QUEUE)
    machine.advance(20 * MINUTE)
    expect(await hook('claude-code', 'edit', 'mine')).to.eql({})
    machine.advance(20 * MINUTE)
    expect(isDenial(await hook('claude-code', 'edit', 'other'))).to.equal(true)
    expect((await status(owner)).claimEvents[0]).to.include({
      kind: 'stand_down',
      agent: 'claude-code (ther)',
    })
    machine.advance(20 * MINUTE)
    expect(await hook('claude-code', 'edit', 'other')).to.eql({})
  })

  it('lets an agent edit once its server has overridden', async () => {
    const { owner, hook, server } = start()
    await claim(owner, QUEUE)
    await claim(server('cursor-vscode'), {
      topic: 'hotfix',
      paths: ['src/queue/jobs.txt'],
      override: 'Asked to',
    })
    expect(isDenial(await hook('cursor', 'edit', 'c1'))).to.equal(false)
    expect(isDenial(await hook('windsurf', 'edit', 'c1'))).to.equal(true)
  })

  it('knows the holder after /clear, when its server still has the old id', async () => {
    const { owner, hook, server } = start()
    await hook('claude-code', 'start', 'new', undefined, { source: 'clear' })
    await claim(server('claude-code', 'old'), QUEUE)
    expect(await hook('claude-code', 'edit', 'new')).to.eql({})
    await hook('claude-code', 'end', 'new')
    expect((await status(owner)).claims).to.eql([])
  })

  it("releases at the end only what is surely that conversation's", async () => {
    const { owner, hook, server } = start()
    await claim(server('codex-mcp-client', 'c1'), { topic: 'alpha' })
    await claim(server('codex-mcp-client', 'c2'), { topic: 'beta' })
    await claim(server('cursor-vscode'), { topic: 'gamma' })
    await claim(server('gemini-cli'), { topic: 'delta' })
    await claim(owner, { topic: 'epsilon' })
    for (const host of ['codex', 'cursor', 'gemini-cli'])
      await hook(host, 'end', host === 'codex' ? 'c1' : 'c3')
    expect((await status(owner)).claims.map(({ topic }) => topic)).to.eql(['beta', 'gamma', 'epsilon'])
  })

  it('records presence, which blocks nobody and fades', async () => {
    const { owner, machine, hook } = start()
    await status(owner)
    expect([await hook('codex', 'edit', 'c1'), await hook('opencode', 'edit', 'c2')]).to.eql([{}, {}])
    const { presence } = await status(owner)
    expect(presence.map(({ path, by }) => `${path} ${by}`)).to.have.members([
      'src/queue/jobs.txt codex (c1)',
      'src/queue/jobs.txt opencode (c2)',
    ])
    machine.advance(31 * MINUTE)
    expect((await status(owner)).presence).to.eql([])
  })

  it('gives the brief at the start, with nothing private in it or in a denial', async () => {
    const { owner, hook } = start()
    await addPrivate(owner, { path: 'plans/' })
    await remember(owner, { fact: 'Jobs must be idempotent.', kind: 'constraint' })
    await claim(owner, { topic: 'move plans/layoffs.md', paths: ['src/queue', 'plans'] })
    await hook('codex', 'edit', 'c1', '.env')
    await hook('codex', 'edit', 'c1', 'README.md')
    const { hookSpecificOutput } = JSON.parse((await hook('gemini-cli', 'start', 'c2')).stdout ?? '')
    const denial = JSON.stringify(await hook('codex', 'edit', 'c1'))
    expect(hookSpecificOutput.additionalContext).to.match(
      /"other work".*src\/queue.*idempotent.*README.md by codex/s,
    )
    expect(hookSpecificOutput.additionalContext + denial).not.to.match(/plans|\.env/)
  })

  it('makes nothing for a repo that knos has not read', async () => {
    const { machine, hook } = start()
    for (const event of ['start', 'edit', 'end'] as const) expect(await hook('codex', event, 'c1')).to.eql({})
    expect(existsSync(knosHome(machine))).to.equal(false)
  })

  it('still decides while the memory is locked, and lets the edit go on once it is damaged', async () => {
    const { owner, hook } = start()
    await claim(owner, QUEUE)
    const file = join((await status(owner)).folder, 'memory.db')
    const writer = openSqlite(file).exec('BEGIN IMMEDIATE')
    expect(isDenial(await hook('codex', 'edit', 'c1'))).to.equal(true)
    writer.close()
    owner.close()
    writeFileSync(file, 'not a database, and long enough to be read as one')
    expect(await hook('cursor', 'edit', 'c1'))
      .to.include({ stdout: '{}\n' })
      .and.not.have.property('exitCode')
  })
})

describe('matching a hook to a server by process', () => {
  const TABLE: Record<number, [parent: number, name: string]> = {
    10: [1, 'gemini'],
    11: [10, 'sh'],
    12: [10, 'npm exec knos'],
    20: [1, 'gemini'],
    30: [11, 'gemini'],
  }
  const likeness = (parentPid: number, holder: Partial<Holder>) => {
    const host = hostNamed('gemini') as NonNullable<ReturnType<typeof hostNamed>>
    const processes = (pid: number) => TABLE[pid] && { parent: TABLE[pid][0], name: TABLE[pid][1] }
    const agent = { host, conversation: 'c', parentPid, processes }
    return recognise(scratchMachine(), agent, { id: 'h', name: 'gemini-cli-mcp-client', ...holder })
  }

  it('looks past shells and launchers', () => {
    expect(likeness(11, { parentPid: 12 })).to.equal('same process')
    expect(likeness(20, { parentPid: 12 })).to.equal('other')
  })

  it("is unsure of an agent inside the holder's shell, unless it is another host", () => {
    expect(likeness(30, { parentPid: 10 })).to.equal('unsure')
    expect(likeness(30, { parentPid: 10, name: 'opencode' })).to.equal('other')
  })

  it('is unsure where processes cannot be listed', () => {
    expect(likeness(99, { parentPid: 98 })).to.equal('unsure')
  })

  it('finds the same ancestors through ps as through /proc', async () => {
    const machine = scratchMachine()
    const [proc, ps] = [await processTable(machine), await processTable({ ...machine, platform: 'darwin' })]
    expect(ps(process.pid)?.parent).to.equal(process.ppid)
    expect(lineage(ps, process.pid)).to.eql(lineage(proc, process.pid))
  })
})
