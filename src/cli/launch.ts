#!/usr/bin/env node
/**
 * The bin. Finding, reading and compiling seventy chunks would take longer than answering, so the build
 * packs those of each hot path in one precompiled file. Any other chunk loads as usual, when it is needed.
 */
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { sep } from 'node:path'
import { Script } from 'node:vm'

type Chunk = (module: { exports: unknown }, load: (id: string) => unknown, dirname: string) => void

const nodeRequire = createRequire(__filename)
const [, , command] = process.argv
const pack = readPack(command === 'hook' || command === 'mcp' ? command : 'ask')
load('./main.js')

/** In place of a chunk, a pack may have the name of a further pack that holds it. */
function readPack(name: string): Record<string, Chunk | string> {
  const path = `${__dirname}${sep}${name}.pack`
  // Another version of V8 refuses the cache, and compiles the source instead.
  const options = { filename: `${path}.js`, cachedData: readFileSync(`${path}.v8`) }
  return new Script(readFileSync(`${path}.js`, 'utf8'), options).runInThisContext()
}

/** Packed chunks go in Node's own cache, so that those loaded later share them. */
function load(id: string): unknown {
  const further = pack[id]
  if (typeof further === 'string') Object.assign(pack, readPack(further))
  const chunk = pack[id]
  if (typeof chunk !== 'function') return nodeRequire(id)
  const filename = `${__dirname}${sep}${id.slice(2)}`
  if (!nodeRequire.cache[filename]) {
    const loaded = { id: filename, filename, exports: {}, loaded: true }
    nodeRequire.cache[filename] = loaded as NodeJS.Module
    chunk(loaded, load, __dirname)
  }
  return nodeRequire.cache[filename]?.exports
}
