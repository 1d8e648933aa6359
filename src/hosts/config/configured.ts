import { parse } from '@decimalturn/toml-patch'
import { list, object, objects, string } from '../json'
import { readConfig } from './config-file'
import { valueAt } from './json-text'
import { isHookCommand } from './own-entries'
import type { HookShell, Setup } from './setup'

export type ConfiguredServer = {
  command: string
  args: string[]
  env: Readonly<Record<string, string>>
  /** The config in which the person has switched it off. */
  offIn?: string
}

/** A command for a shell, or the program and arguments that a plugin runs. */
export type ConfiguredHook = { file: string } & (
  | { command: string; shell: HookShell }
  | { runs: readonly string[] }
)

/** Returns knos's MCP entries as a host will read them, with whatever the person has added. */
export function configuredServers({ additions }: Setup): ConfiguredServer[] {
  return additions.flatMap((addition) => {
    if (addition.kind !== 'server') return []
    const { file, syntax, key } = addition
    const { text = '' } = readConfig(file)
    const entry = object(object(syntax === 'toml' ? parse(text)[key] : valueAt(text, [key])).knos)
    const [command = '', ...args] = [entry.command, ...list(entry.args)].flat().map(string)
    const variables = Object.entries(object(entry.env ?? entry.environment))
    const env = Object.fromEntries(variables.map(([name, value]) => [name, String(value)]))
    const isOff = entry.enabled === false || entry.disabled === true
    return [{ command, args, env, ...(isOff && { offIn: file }) }]
  })
}

/** Returns each different hook of knos's that a host will run. */
export function configuredHooks({ additions }: Setup): ConfiguredHook[] {
  return additions.flatMap((addition): ConfiguredHook[] => {
    const { file } = addition
    if (addition.kind === 'plugin') return [{ file, runs: addition.runs }]
    if (addition.kind !== 'hooks') return []
    const commands = Object.values(object(valueAt(readConfig(file).text ?? '', ['hooks'])))
      .flatMap(objects)
      .flatMap((item) => [item, ...objects(item.hooks)])
      .map(({ command }) => string(command))
    return [...new Set(commands)]
      .filter(isHookCommand)
      .map((command) => ({ file, command, shell: addition.shell }))
  })
}
