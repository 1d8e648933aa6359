import { autoStatus } from '../../distill/auto'
import { launcherOn } from '../../hosts/launch/launcher'
import { SEALED_VARIABLE } from '../../hosts/model/model'
import type { Machine } from '../../machine'
import { openForHook } from '../../project/open-for-hook'
import { locateRepo } from '../../repo/find-repo'

/** Starts a run in the background if the person asked for one after each session, and returns at once. */
export async function startAutoDistill(machine: Machine, directory: string): Promise<void> {
  const repo = machine.env[SEALED_VARIABLE] ? undefined : locateRepo(machine, directory)
  if (!repo || openForHook(machine, repo, ({ store }) => autoStatus(store)) !== 'on') return
  const { spawn } = await import('node:child_process')
  const { node, script } = launcherOn(machine)
  // It shares no pipe or process group with the hook, so the host neither waits for it nor ends it.
  spawn(node, [script, '-C', repo.root, 'distill', '--unattended'], {
    cwd: machine.home,
    env: machine.env,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', () => {})
    .unref()
}
