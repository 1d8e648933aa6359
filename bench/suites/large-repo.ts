import { execFileSync } from 'node:child_process'
import { scratchRepo } from '../../test/support/repo'
import { cleanEnv } from '../../test/support/scratch'

const COMMITS = 300
const FILES_PER_FOLDER = 15
const FOLDERS_PER_PACKAGE = 20

/** Returns the path of one of a large repo's files. */
export function largePath(number: number): string {
  const folder = Math.floor(number / FILES_PER_FOLDER)
  return `packages/p${Math.floor(folder / FOLDERS_PER_PACKAGE)}/m${folder}/part${number}.ts`
}

/** Makes a repo of many small TypeScript files, and returns its top folder. `text` gives some words for a seed. */
export function largeRepo(files: number, text: (seed: number, length: number) => string): string {
  const repo = scratchRepo(undefined, 'large')
  const data = (content: string): string => `data ${Buffer.byteLength(content)}\n${content}\n`
  const source = (number: number): string =>
    `/** ${text(number, 25)} */\nexport function step${number}(input: string): string {\n  return input + '${text(files + number, 10)}'\n}\n`
  const stream: string[] = []
  for (let number = 0; number < files; number++) {
    if (number % Math.ceil(files / COMMITS) === 0)
      stream.push(
        `commit refs/heads/main\ncommitter Ada <ada@example.com> ${1_700_000_000 + number * 60} +0000\n${data(text(2 * files + number, 12))}`,
      )
    stream.push(`M 644 inline ${largePath(number)}\n${data(source(number))}`)
  }
  execFileSync('git', ['fast-import', '--quiet'], {
    cwd: repo.root,
    env: cleanEnv(repo.root),
    input: stream.join(''),
  })
  repo.git('reset', '-q', '--hard')
  return repo.root
}
