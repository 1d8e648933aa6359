#!/usr/bin/env node
/**
 * The bin. Finding, reading and compiling seventy chunks would take longer than answering, so the build
 * packs those of each hot path in one precompiled file. Any other chunk is read when it is needed.
 */
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { sep } from 'node:path'
import { compileFunction, Script } from 'node:vm'

type Chunk = (
  module: { exports: unknown },
  load: (id: string) => unknown,
  dirname: string,
  filename: string,
) => void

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

/** Every chunk is loaded here, and not by Node, so that one outside the pack still finds those in it. */
function load(id: string): unknown {
  if (!id.startsWith('./')) return nodeRequire(id)
  const filename = `${__dirname}${sep}${id.slice(2)}`
  if (!nodeRequire.cache[filename]) {
    const module = { id: filename, filename, exports: {}, loaded: true }
    chunkIn(id, filename)(module, load, __dirname, filename)
    nodeRequire.cache[filename] = module as NodeJS.Module
  }
  return nodeRequire.cache[filename]?.exports
}

function chunkIn(id: string, filename: string): Chunk {
  const further = pack[id]
  if (typeof further === 'string') Object.assign(pack, readPack(further))
  const packed = pack[id]
  if (typeof packed === 'function') return packed
  return compileFunction(readFileSync(filename, 'utf8'), ['module', 'require', '__dirname', '__filename'], {
    filename,
  }) as Chunk
}
