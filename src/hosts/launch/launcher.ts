import { join, resolve } from 'node:path'
import { assetPath } from '../../assets'
import type { Machine } from '../../machine'
import { pathFolders } from '../../programs'
import { realPath } from '../../repo/find-repo'
import type { Launcher } from '../config/setup'

/** A folder of one version, or fnm's link for one terminal. */
const FLEETING = /[\\/](?:v?\d+\.\d+\.\d+|fnm_multishells)[\\/]/

/** Returns how a host should start this copy of knos. */
export function launcherOn(
  machine: Machine,
  node: string = process.execPath,
  script: string = assetPath('..', 'knos.js'),
): Launcher {
  const { env, platform } = machine
  const moved = ['KNOS_HOME', 'KNOS_KEYS'].flatMap((name) => (env[name] ? [[name, resolve(env[name])]] : []))
  return {
    node: platform === 'win32' ? lasting(machine, node, 'node.exe') : node,
    script: platform === 'win32' ? lasting(machine, script, 'node_modules/knos/dist/knos.js') : script,
    env: Object.fromEntries(moved),
    platform,
  }
}

/** Returns the same file by way of the link that a version manager moves at each upgrade, if there is one. */
function lasting(machine: Machine, file: string, inLink: string): string {
  if (!FLEETING.test(file)) return file
  const { FNM_DIR } = machine.env
  const real = realPath(file) ?? file
  const links = [...pathFolders(machine), ...(FNM_DIR ? [join(FNM_DIR, 'aliases', 'default')] : [])]
  const ways = links.map((link) => join(link, inLink))
  return ways.find((way) => !FLEETING.test(way) && realPath(way) === real) ?? real
}
