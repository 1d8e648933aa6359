import { join } from 'node:path'
import { sha256 } from '../../text/sha256'
import { readSmallJson, readSmallText } from '../disk'
import { object, objects } from '../json'

/** Returns whether the person has trusted the edit hook as it is now. Trust in an older command does not count. */
export function trustsEditHook(folder: string, command: string): boolean {
  const config = readSmallText(join(folder, 'config.toml'))
  const groups = objects(object(readSmallJson(join(folder, 'hooks.json')).hooks).PreToolUse)
  return groups.some(({ matcher, hooks }) =>
    objects(hooks).some(({ command: written, timeout, type }) => {
      // Codex hashes the hook as JSON, with its defaults filled in and its keys in order.
      const identity = {
        event_name: 'pre_tool_use',
        hooks: [{ async: false, command, timeout, type }],
        matcher,
      }
      return written === command && config.includes(`sha256:${sha256(JSON.stringify(identity))}`)
    }),
  )
}
