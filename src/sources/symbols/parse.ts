import { readFile } from 'node:fs/promises'
import { setFlagsFromString } from 'node:v8'
import type { Parser, Tree } from 'web-tree-sitter'
import { assetPath } from '../../assets'

/** tree-sitter reports progress every hundred steps. Real code takes about one step a character. */
const STEPS_PER_REPORT = 100
const MOST_STEPS_PER_CHARACTER = 20

let runtime: Promise<typeof import('web-tree-sitter')> | undefined
const parsers = new Map<string, Promise<Parser>>()

async function loadRuntime(): Promise<typeof import('web-tree-sitter')> {
  // V8's optimising compiler spends seconds and hundreds of megabytes on a grammar's one huge function.
  setFlagsFromString('--liftoff-only')
  const treeSitter = await import('web-tree-sitter')
  await treeSitter.Parser.init()
  return treeSitter
}

async function loadParser(grammar: string): Promise<Parser> {
  runtime ??= loadRuntime()
  const { Language, Parser } = await runtime
  const bytes = await readFile(assetPath('grammars', `tree-sitter-${grammar}.wasm`))
  return new Parser().setLanguage(await Language.load(bytes))
}

/** Returns the syntax tree, which the caller must delete, or undefined for text that bogs the parser down. */
export async function parse(grammar: string, text: string): Promise<Tree | undefined> {
  const loading = parsers.get(grammar) ?? loadParser(grammar)
  parsers.set(grammar, loading)
  const parser = await loading
  let steps = 10_000 + text.length * MOST_STEPS_PER_CHARACTER
  const progressCallback = (): boolean => {
    steps -= STEPS_PER_REPORT
    return steps < 0
  }
  try {
    // A parse that was given up would otherwise resume on this text.
    parser.reset()
    return parser.parse(text, null, { progressCallback }) ?? undefined
  } catch (error) {
    // Some grammars' scanners trap on deep nesting. The file is still searchable as text.
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error
    runtime = undefined
    parsers.clear()
    return undefined
  }
}
