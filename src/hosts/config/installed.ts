import { existsSync } from 'node:fs'
import type { Machine } from '../../machine'
import { findProgram } from '../../programs'
import type { Setup } from './setup'

/** Returns whether a host has left its files on this machine, or its program is on the PATH. */
export function isInstalled(machine: Machine, { signs, program }: Setup): boolean {
  const names = program ? [program, `${program}.cmd`] : []
  return signs.some((path) => existsSync(path)) || names.some((name) => findProgram(machine, name))
}
