import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Machine } from '../../machine'
import type { Setup } from './setup'

/** Returns whether a host has left its files on this machine, or its program is on the PATH. */
export function isInstalled({ env, platform }: Machine, { signs, program }: Setup): boolean {
  const names = program ? (platform === 'win32' ? [`${program}.exe`, `${program}.cmd`] : [program]) : []
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean)
  const programs = folders.flatMap((folder) => names.map((name) => join(folder, name)))
  return [...signs, ...programs].some((path) => existsSync(path))
}
