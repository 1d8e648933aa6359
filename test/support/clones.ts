import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import type { Context } from '../../src/access/context'
import { asAgent } from './project'
import { repoAt, type ScratchRepo } from './repo'
import { cleanEnv, scratchDir } from './scratch'
import { writeClaudeSession } from './sessions'

/** Gives a repo an `origin`, and returns its URL. */
export function publish(repo: ScratchRepo) {
  const remote = scratchDir('remote')
  repo.git('clone', '-q', '--bare', '.', remote)
  repo.git('-C', remote, 'config', 'uploadpack.allowFilter', 'true')
  repo.git('remote', 'add', 'origin', `file://${remote}`)
  return `file://${remote}`
}

let clones = 0

/** A new clone on the same machine as `context`, with contexts that stand in it. */
export function cloneFrom(context: Context, url: string, ...flags: string[]) {
  const parent = scratchDir('clone')
  // A clone is known by the first line of its reflog, which has its time, and a test's clock stands still.
  const date = `${1_767_000_000 + ++clones} +0000`
  execFileSync('git', ['clone', '-q', ...flags, url, 'shop'], {
    cwd: parent,
    env: cleanEnv(parent, { GIT_COMMITTER_DATE: date }),
    stdio: 'pipe',
  })
  const repo = repoAt(join(parent, 'shop'))
  const owner = { ...context, cwd: repo.root }
  return { repo, owner, agent: asAgent(owner, 'other agent') }
}

/** Writes a session in which something is said, and one file is edited. */
export function talk({ machine, cwd }: Context, person: string, path = 'src/billing.md', at?: string) {
  return writeClaudeSession(machine.home, {
    directory: cwd,
    at,
    beats: [{ person }, { edit: join(cwd, path) }],
  })
}
