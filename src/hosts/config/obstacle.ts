import { readSmallText } from '../disk'
import { configuredServers } from './configured'
import { valueAt } from './json-text'
import type { Obstacle, Setup } from './setup'

/** Returns why a host would ignore knos although it is connected, if its settings show that. */
export function obstacleTo(setup: Setup): Obstacle | undefined {
  const { hooksOff, obstacle } = setup
  const offIn = configuredServers(setup).find((server) => server.offIn)?.offIn
  if (offIn)
    return { reason: 'its knos server is switched off', fix: `Switch the knos server on in ${offIn}.` }
  if (!hooksOff || valueAt(readSmallText(hooksOff.file), hooksOff.setting.split('.')) !== hooksOff.value)
    return obstacle?.()
  return {
    reason: 'its hooks are turned off, so edits to held files are not denied',
    fix: `Remove ${hooksOff.setting} from ${hooksOff.file}. Until then knos's hooks do not run.`,
  }
}
