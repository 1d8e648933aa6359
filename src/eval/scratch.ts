import { spawn } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import type { Admitted } from '../access/admit'
import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import { createContext } from '../access/context'
import { errorCode } from '../errors'
import { pathFolders } from '../programs'

/** A throwaway folder. */
export type Scratch = {
  folder: string
  /** All that git and knos get there. No config, history, key or memory of the person's is in reach of it. */
  env: Record<string, string>
  /** Names the process group that is at work in it, or none. */
  guard(pid: number | undefined): void
}

/** Runs when its input ends, which is when knos has, even by SIGKILL. An orphaned agent would go on spending. */
const JANITOR = `
  let said = ''
  process.stdin.on('data', (text) => { said += text }).on('end', () => {
    const pid = Number(said.split('\\n').at(-2))
    const end = (signal) => { try { if (pid) process.kill(process.platform === 'win32' ? pid : -pid, signal) } catch {} }
    end('SIGTERM')
    setTimeout(() => {
      end('SIGKILL')
      require('node:fs').rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 5 })
    }, 1000)
  })`

/** Runs `work` with a new folder, which is removed afterwards however knos ends. */
export async function withScratch<Result>(
  { machine, onNotice }: Context,
  work: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  const folder = realpathSync(mkdtempSync(join(machine.env.TMPDIR || tmpdir(), 'knos-eval-')))
  const janitor = spawn(process.execPath, ['-e', JANITOR, folder], {
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  }).on('error', () => {})
  janitor.stdin.on('error', () => {})
  const home = join(folder, 'home')
  const env = {
    PATH: pathFolders(machine).join(delimiter),
    HOME: home,
    USERPROFILE: home,
    GIT_CONFIG_NOSYSTEM: '1',
    KNOS_HOME: join(home, '.knos'),
    KNOS_KEYS: join(home, '.knos-keys'),
    KNOS_NETWORK: 'local',
    KNOS_KEYCHAIN: 'off',
  }
  try {
    return await work({ folder, env, guard: (pid) => void janitor.stdin.write(`${pid ?? ''}\n`) })
  } finally {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
    } catch (error) {
      onNotice(`${folder} could not be removed (${errorCode(error)}). You can delete it.`)
    }
    janitor.kill()
  }
}

/** Runs `work` as the owner of a new memory in the scratch folder, for a clone there. */
export async function withScratchMemory<Result>(
  { env }: Scratch,
  { cwd, now }: { cwd: string; now: () => number },
  work: (context: Admitted<'owner'>) => Promise<Result>,
): Promise<Result> {
  const context: Context = createContext({ cwd, machine: { env, now } })
  requireOwner(context, 'measure the memory')
  return work(context).finally(context.close)
}
