// A server must go on answering, and Node gives little memory back. So a long read is left to a process of its own.
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { currentRules } from '../access/sorting'
import { KnosError, unlessDiskRefuses } from '../errors'
import { launcherOn } from '../hosts/launch/launcher'
import { knosHome } from '../machine'
import type { Checkout } from '../project/project'
import { shortHash } from '../project/signs'
import type { Repo } from '../repo/find-repo'
import { gitList } from '../repo/git'
import { lstatOf } from '../repo/stamps'
import { tryFileLock } from '../store/file-lock'
import { nameInClone } from '../store/memory/clone-store'
import { state } from '../store/memory/state'
import { wasRead } from './catch-up'

/** With less than either, about a thousand files or commits, a first read takes a second or two. */
const LARGE = { indexBytes: 100_000, commits: 1000 }
/** How long the first question waits for the reader. */
const FIRST_WAIT_MS = 3000

type Reader = { ended: Promise<void>; outcome?: 'done' | 'failed' }

const readers = new WeakMap<Checkout, Reader>()

/** Takes the lock that lets one process read a worktree for all servers. Returns how to release it, unless it is held. */
export function takeReadingLock({ machine, repo }: Checkout): (() => void) | undefined {
  return tryFileLock(join(knosHome(machine), 'locks', `reading-${shortHash(repo.root)}`))
}

/** Returns whether another process is reading the checkout. It starts one for the first read of a large repo. */
export async function isReadElsewhere(checkout: Checkout): Promise<boolean> {
  if (!wasRead(checkout) && !readers.has(checkout) && (await isLarge(checkout.repo))) {
    readOn(checkout)
    await Promise.race([readers.get(checkout)?.ended, sleep(FIRST_WAIT_MS, undefined, { ref: false })])
  }
  if (!isBeingRead(checkout)) return false
  requireMarksFollowed(checkout)
  return true
}

/** Has another process finish catching up, unless one is at it. After one has failed, the caller reads and so meets the error. */
export function readOn(checkout: Checkout): void {
  const { machine, repo } = checkout
  if (readers.get(checkout)?.outcome === 'failed' || isBeingRead(checkout)) return
  const { node, script } = launcherOn(machine)
  const child = spawn(node, [script, '-C', repo.root, 'point', '--unattended'], {
    cwd: machine.home,
    env: machine.env,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
  const reader: Reader = {
    ended: new Promise<number | Error | null>((resolve) =>
      child.on('exit', resolve).on('error', resolve),
    ).then((code) => {
      reader.outcome = code === 0 ? 'done' : 'failed'
    }),
  }
  child.unref()
  readers.set(checkout, reader)
}

/** Throws while a first read may yet find that something already stored is a marked file under another name. */
function requireMarksFollowed(checkout: Checkout): void {
  const { store } = checkout
  const names = ['followed under', nameInClone(store, 'followed under')]
  if (currentRules(checkout).namesMarkedPath && names.every((name) => state.get(store, name) === undefined))
    throw new KnosError(
      'still_reading',
      'knos is reading this repo for the first time, and answers once it has finished.',
      {
        hint: 'Go on without it, and ask again in a minute.',
      },
    )
}

function isBeingRead(checkout: Checkout): boolean {
  const reader = readers.get(checkout)
  if (reader && !reader.outcome) return true
  const isHeld = (): boolean => {
    const unlock = takeReadingLock(checkout)
    unlock?.()
    return !unlock
  }
  return unlessDiskRefuses(isHeld) ?? false
}

async function isLarge(repo: Repo): Promise<boolean> {
  if ((lstatOf(join(repo.gitDir, 'index'))?.size ?? 0) >= LARGE.indexBytes) return true
  const [count] = await gitList(
    repo,
    ['rev-list', '--count', `--max-count=${LARGE.commits}`, '--branches'],
    '\n',
  )
  return Number(count) >= LARGE.commits
}
