import { execFile } from 'node:child_process'
import { existsSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { scratchDir } from '../support/scratch'

export const run = promisify(execFile)

/** A Node that can run npm 12, and has the prebuilt SQLite. */
export const NEW_NODE =
  process.env.KNOS_TEST_NODE || (Number.parseInt(process.versions.node, 10) >= 24 ? process.execPath : '')

/** What npm, git and the scripts here need of the system: no compiler, make or Python. */
const BARE_TOOLS = 'sh bash env git basename dirname mkdir mktemp rm sed uname'.split(' ')
const FOLDERS = (process.env.PATH ?? '').split(':').filter((folder) => !folder.endsWith('node_modules/.bin'))

/** The programs that a user has, as a PATH. */
export type Toolchain = string

/** The running Node, with this machine's npm and compiler. */
export const THIS_MACHINE: Toolchain = [dirname(process.execPath), ...FOLDERS].join(':')

/** Only this Node, and this npm or else the machine's. */
export function withoutCompiler(node: string, npm = onPath('npm')): Toolchain {
  const folder = scratchDir('bin')
  for (const tool of BARE_TOOLS) symlinkSync(onPath(tool), join(folder, tool))
  symlinkSync(node, join(folder, 'node'))
  symlinkSync(npm, join(folder, 'npm'))
  return folder
}

let npm12: Promise<Toolchain> | undefined

/** The new Node with npm 12, which runs no dependency's install script. */
export function withNpm12(): Promise<Toolchain> {
  npm12 ??= (async () => {
    const prefix = scratchDir('npm')
    await npm(withoutCompiler(NEW_NODE), prefix, 'install', '--global', '--prefix', prefix, 'npm@12')
    return withoutCompiler(NEW_NODE, join(prefix, 'bin/npm'))
  })()
  return npm12
}

/** npm keeps the user's own settings, which name the registry, but not those of the `npm run` around it. */
export function npm(PATH: Toolchain, cwd: string, ...args: string[]) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package_|lifecycle_|config_(local_prefix|prefix|global_prefix)$)/.test(name),
  )
  // Where SQLite has to be compiled, this takes seconds instead of minutes.
  const env = { ...Object.fromEntries(inherited), PATH, CFLAGS: '-O0', CXXFLAGS: '-O0' }
  return run('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd, env })
}

function onPath(program: string) {
  const found = FOLDERS.map((folder) => join(folder, program)).find(existsSync)
  if (!found) throw new Error(`${program} is not on PATH.`)
  return found
}
