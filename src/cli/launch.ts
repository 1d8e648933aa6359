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
const pack = readPack(process.argv[2])
load('./main.js')

function readPack(command: string | undefined): Record<string, Chunk> {
  const path = `${__dirname}${sep}${command === 'hook' || command === 'mcp' ? command : 'ask'}.pack`
  // Another version of V8 refuses the cache, and compiles the source instead.
  const options = { filename: `${path}.js`, cachedData: readFileSync(`${path}.v8`) }
  return new Script(readFileSync(`${path}.js`, 'utf8'), options).runInThisContext()
}

/** Packed chunks go in Node's own cache, so that those loaded later share them. */
function load(id: string): unknown {
  const chunk = pack[id]
  if (!chunk) return nodeRequire(id)
  const filename = `${__dirname}${sep}${id.slice(2)}`
  if (!nodeRequire.cache[filename]) {
    const loaded = { id: filename, filename, exports: {}, loaded: true }
    nodeRequire.cache[filename] = loaded as NodeJS.Module
    chunk(loaded, load, __dirname)
  }
  return nodeRequire.cache[filename]?.exports
}
