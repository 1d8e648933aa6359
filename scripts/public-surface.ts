import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import * as z from 'zod/mini'
import { createProgram } from '../src/cli/program'
import { PATHS as SELL_PATHS } from '../src/market/protocol'
import { TOOLS } from '../src/mcp/tools'
import { PATHS as SERVE_PATHS } from '../src/remote/protocol'
import { publicFields } from './public-fields'

export const SURFACE_FILE = join(__dirname, '../test/compat/surface.json')

/** Each command, MCP tool, server, library function and result, with what it offers and whether a caller must use that. */
export type Surface = Record<string, Record<string, 'optional' | 'required'>>

type Entry = [name: string, need: 'optional' | 'required']

const entry = (name: string, required: unknown = false): Entry => [name, required ? 'required' : 'optional']

/** Returns the public names of the code as it is now. */
export function currentSurface(): Surface {
  const owners = [...commands(createProgram(), 'knos'), ...tools(), ...routes(), library(), ...fields()]
  return Object.fromEntries(owners.map(([owner, entries]) => [owner, Object.fromEntries(entries)]))
}

/** Returns what would break a caller written for `before`. Anything optional may be added. */
export function breakingChanges(before: Surface, after: Surface): string[] {
  return Object.entries(before).flatMap(([owner, had]) => {
    const has = after[owner]
    if (!has) return [`${owner} was removed`]
    const removed = Object.keys(had).filter((name) => !has[name])
    const demanded = Object.keys(has).filter((name) => has[name] === 'required' && had[name] !== 'required')
    return [
      ...removed.map((name) => `${owner}: ${name} was removed`),
      ...demanded.map((name) => `${owner}: ${name} is now required`),
    ]
  })
}

function commands(command: Command, name: string): [string, Entry[]][] {
  const positions = command.registeredArguments.flatMap(({ required, variadic }, at) => [
    entry(`argument ${at + 1}`, required),
    ...(variadic ? [entry('more arguments')] : []),
  ])
  const flags = command.options.flatMap(({ short, long, required, optional, mandatory }) => {
    const forms = required ? [' <value>'] : optional ? [' <value>', ''] : ['']
    const spellings = [short, long].filter(Boolean)
    return spellings.flatMap((flag) => forms.map((form) => entry(flag + form, mandatory)))
  })
  const below = command.commands.flatMap((each) =>
    [each.name(), ...each.aliases()].flatMap((word) => commands(each, `${name} ${word}`)),
  )
  return [[name, [...positions, ...flags]], ...below]
}

function tools(): [string, Entry[]][] {
  return TOOLS.map(({ name, input }) => {
    const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' })
    const entries = Object.entries(properties).flatMap(([argument, schema]) => [
      entry(argument, required.includes(argument)),
      ...valuesOf(schema as Schema).map((value) => entry(`${argument} as ${value}`)),
    ])
    return [`tool ${name}`, entries]
  })
}

type Schema = { type?: string; enum?: unknown[]; items?: Schema; anyOf?: Schema[] }

/** One name for each kind of value that is accepted, so that a wider schema only adds names. */
function valuesOf({ type = 'anything', enum: choices, items, anyOf }: Schema): string[] {
  if (anyOf) return anyOf.flatMap(valuesOf)
  if (items) return valuesOf(items).map((item) => `a list of ${item}`)
  return choices?.map((choice) => `'${choice}'`) ?? [type]
}

function routes(): [string, Entry[]][] {
  return Object.entries({ serve: SERVE_PATHS, sell: SELL_PATHS }).map(([server, paths]) => [
    `routes of ${server}`,
    Object.values(paths).map((path) => entry(path)),
  ])
}

function fields(): [string, Entry[]][] {
  return publicFields().map(([owner, all]) => [owner, all.map(([path, required]) => entry(path, required))])
}

/** Read from the source, because types do not exist at run time. */
function library(): [string, Entry[]] {
  const source = readFileSync(join(__dirname, '../src/index.ts'), 'utf8')
  const names = [...source.matchAll(/^export (type )?\{([^}]+)\}/gm)].flatMap(([, type = '', list = '']) =>
    (list.match(/\w[\w ]*\w/g) ?? []).map((name) => type + name.replace(/\w+ as /, '')),
  )
  return ['library', names.sort().map((name) => entry(name))]
}
