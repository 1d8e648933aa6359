import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import type { Machine } from './machine'

type System = Pick<Machine, 'env' | 'platform'>

/** Returns the folders on the PATH. An empty or relative entry stands for whatever repo is open, so it is left out. */
export function pathFolders({ env, platform }: System): string[] {
  // A copy of Windows's environment keeps the name as it was spelled, which is usually `Path`.
  const path =
    platform === 'win32'
      ? Object.entries(env)
          .find(([name]) => name.toUpperCase() === 'PATH')?.[1]
          ?.replaceAll('"', '')
      : (env.PATH ?? '/usr/bin:/bin')
  return (path ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
}

/**
 * Returns the absolute path of a program on the PATH. Spawn that, never a bare name: Windows looks for one in
 * the working directory first, where a repo can keep a `git.exe` of its own.
 */
export function findProgram(system: System, name: string): string | undefined {
  const file = system.platform === 'win32' && !/\.\w{3}$/.test(name) ? `${name}.exe` : name
  const places = isAbsolute(name) ? [file] : pathFolders(system).map((folder) => join(folder, file))
  return places.find(isRunnable)
}

function isRunnable(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false
    accessSync(file, constants.X_OK)
    return true
  } catch {
    return false
  }
}
