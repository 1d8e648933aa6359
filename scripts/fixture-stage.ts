import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { repoAt, type ScratchRepo } from '../test/support/repo'

/** A store records where its repo was, so it is written at a path that says nothing about any machine. */
export const STAGE = '/tmp/knos-fixture'
export const NOW: number = Date.parse('2026-03-02T12:00:00Z')
export const PASSPHRASE = 'only a fixture'

type Staged = { homes: readonly string[]; repo: ScratchRepo; manifest: object }

/** Clears the stage, and returns an empty repo on it. */
export function setStage(homes: readonly string[]): ScratchRepo {
  rmSync(STAGE, { recursive: true, force: true })
  for (const folder of [...homes, 'shop']) mkdirSync(join(STAGE, folder), { recursive: true })
  const repo = repoAt(join(STAGE, 'shop'))
  repo.git('init', '-q', '-b', 'main')
  return repo
}

/** Moves what knos wrote in the homes to `target`, with the repo and a manifest of what to expect. */
export function saveStage(target: string, { homes, repo, manifest }: Staged): void {
  rmSync(target, { recursive: true, force: true })
  for (const home of homes) {
    for (const folder of ['.knos', '.knos-keys'])
      cpSync(join(STAGE, home, folder), join(target, home, folder), { recursive: true })
    rmSync(join(target, home, '.knos/locks'), { recursive: true, force: true })
  }
  for (const { name } of readdirSync(STAGE, { withFileTypes: true }).filter((each) => each.isFile()))
    cpSync(join(STAGE, name), join(target, name))
  repo.git('bundle', 'create', '-q', join(target, 'repo.bundle'), 'HEAD', 'main')
  cpSync(join(repo.root, '.git/logs/HEAD'), join(target, 'reflog'))
  writeFileSync(join(target, 'manifest.json'), `${JSON.stringify(manifest, null, 2)}\n`)
  rmSync(STAGE, { recursive: true })
  refuseLocalPaths(target)
}

function refuseLocalPaths(target: string): void {
  for (const file of readdirSync(target, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  )) {
    const bytes = readFileSync(join(file.parentPath, file.name))
    const found = [process.cwd(), `${homedir()}/`, process.execPath].find((path) => bytes.includes(path))
    if (found) throw new Error(`${file.name} holds ${found}, a path of this machine.`)
  }
}
