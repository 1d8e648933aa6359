import { readSmallText } from '../disk'
import { valueAt } from './json-text'
import type { Obstacle, Setup } from './setup'

/** Returns why a host would ignore knos although it is connected, if its settings show that. */
export function obstacleTo({ hooksOff, obstacle }: Setup): Obstacle | undefined {
  if (!hooksOff || valueAt(readSmallText(hooksOff.file), hooksOff.setting.split('.')) !== hooksOff.value)
    return obstacle?.()
  return {
    reason: 'its hooks are turned off, so edits to held files are not denied',
    fix: `Remove ${hooksOff.setting} from ${hooksOff.file}. Until then knos's hooks do not run.`,
  }
}
