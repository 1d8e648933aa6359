import type { Repo } from './find-repo'
import { gitCommand } from './git-command'

/** Runs git for a caller that cannot wait for a promise. Returns the lines of its output; none if it fails. */
export function gitNow(repo: Repo, args: readonly string[], input: string = ''): string[] {
  // Loaded here, because every hook imports this file and almost none calls it.
  const { spawnSync } = process.getBuiltinModule('node:child_process')
  const [program, all, options] = gitCommand(repo, args)
  const { status, stdout } = spawnSync(program, all, { ...options, input, encoding: 'utf8' })
  return status === 0 ? stdout.split('\n').filter(Boolean) : []
}
