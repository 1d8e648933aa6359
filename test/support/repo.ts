import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { cleanEnv, scratchDir } from './scratch'

/** Path to content; null deletes the file. */
export type Files = Record<string, string | Buffer | null>

const IDENTITY = {
  GIT_AUTHOR_NAME: 'Test Author',
  GIT_AUTHOR_EMAIL: 'author@example.com',
  GIT_COMMITTER_NAME: 'Test Author',
  GIT_COMMITTER_EMAIL: 'author@example.com',
}

/** Each saves a process: a commit prints its whole hash, and starts no upkeep. */
const LEAN = ['-c', 'core.abbrev=no', '-c', 'maintenance.auto=false']

/** Helpers for a worktree that already exists. Commits are an hour apart unless given a date. */
export function repoAt(root: string) {
  let clock = Date.parse('2026-01-05T09:00:00Z')
  const git = (...args: string[]) => {
    const date = new Date(clock).toISOString()
    const env = cleanEnv(root, { ...IDENTITY, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date })
    return execFileSync('git', args, {
      cwd: root,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: Infinity,
    }).trim()
  }
  const write = (files: Files) => {
    for (const [path, content] of Object.entries(files)) {
      const file = join(root, path)
      mkdirSync(dirname(file), { recursive: true })
      if (content === null) rmSync(file)
      else writeFileSync(file, content)
    }
  }
  const commit = (message: string, files: Files = {}, at?: string) => {
    clock = at ? Date.parse(at) : clock + 3_600_000
    write(files)
    git('add', '-A')
    const summary = git(...LEAN, 'commit', '--allow-empty', '-m', message)
    return /^\[.*? ([0-9a-f]{40,})\] /.exec(summary)?.[1] ?? git('rev-parse', 'HEAD')
  }
  return { root, git, write, commit }
}

/** A real git repo on `main`, with one commit if it is given files. */
export function scratchRepo(files?: Files, name = 'shop') {
  const root = join(scratchDir('repo'), name)
  mkdirSync(root)
  const repo = repoAt(root)
  repo.git('init', '-q', '-b', 'main')
  if (files) repo.commit('Start the project', files)
  return repo
}

export type ScratchRepo = ReturnType<typeof repoAt>
