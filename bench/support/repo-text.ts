import { execFileSync, spawnSync } from 'node:child_process'

export function commitMessages(repo: string): { sha: string; message: string }[] {
  const log = execFileSync('git', ['log', '-z', '--branches', 'HEAD', '--format=%H%B'], {
    cwd: repo,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  })
  return log
    .split('\0')
    .filter(Boolean)
    .map((record) => ({ sha: record.slice(0, 40), message: record.slice(40) }))
}

/** Returns whether any tracked file has this text, in any letter case. */
export function filesMention(repo: string, text: string): boolean {
  return spawnSync('git', ['grep', '-qiIF', '-e', text], { cwd: repo }).status === 0
}
