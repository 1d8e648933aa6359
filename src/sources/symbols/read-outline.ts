import type { Node } from 'web-tree-sitter'
import { BLOCK, type Definition, field, type Language } from './language'
import { languageOf } from './languages'
import { parse } from './parse'

/** Lines count from 1. `line` is where the name is written, and `endLine` where the definition ends. */
export type Outline = {
  symbols: { name: string; kind: string; container?: string; line: number; endLine: number }[]
  imports: { specifier: string; line: number }[]
}

/** A tree takes some fifty times its text in memory, and source files this long are generated. */
const LONGEST_SOURCE = 2_000_000
const LONGEST_NAME = 200
const CALLABLE = new Set(['function', 'method', 'constructor', 'modifier'])
const VALUES = new Set(['variable', 'constant'])
const HAS_METHODS = new Set(['class', 'struct', 'interface', 'trait', BLOCK])

/** Returns what a source file defines and imports, or undefined if its language is not one that knos reads. */
export async function readOutline(path: string, text: string): Promise<Outline | undefined> {
  const language = languageOf(path)
  if (!language || text.length > LONGEST_SOURCE) return undefined
  const tree = await parse(language.grammar, language.simplify?.(text) ?? text)
  if (!tree) return undefined
  try {
    return outlineOf(tree.rootNode, language)
  } finally {
    tree.delete()
  }
}

function outlineOf(root: Node, language: Language): Outline {
  const outline: Outline = { symbols: [], imports: [] }
  const imported = new Set<string>()
  const open: { name: string; kind: string; end: number }[] = []
  // One walk inside WebAssembly is far cheaper than visiting nodes from here, or than compiling a query.
  for (const node of root.descendantsOfType(Object.keys({ ...language.definitions, ...language.imports }))) {
    const { type, startIndex: start } = node
    for (const specifier of language.imports[type]?.(node) ?? []) {
      if (!specifier || imported.has(specifier) || specifier.length > LONGEST_NAME) continue
      imported.add(specifier)
      outline.imports.push({ specifier, line: node.startPosition.row + 1 })
    }

    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= start) open.pop()
    const parent = open.at(-1)
    for (const definition of definitionsIn(node, language)) {
      if (!definition.name) continue
      const name = definition.name.text.replace(/^["']|["']$/g, '')
      const isLocal = VALUES.has(definition.kind) && parent && CALLABLE.has(parent.kind)
      if (isLocal || !name || name === '_' || name.length > LONGEST_NAME || name.includes('\n')) continue
      const isMethod = definition.kind === 'function' && parent && HAS_METHODS.has(parent.kind)
      const kind = isMethod ? 'method' : definition.kind
      if (!definition.isLeaf) open.push({ name, kind, end: node.endIndex })
      // `typedef struct job { … } job` is one thing.
      if (kind === BLOCK || (parent?.name === name && parent.kind === 'type')) continue
      const container = definition.container ?? parent?.name
      const line = definition.name.startPosition.row + 1
      const { row, column } = node.endPosition
      const endLine = Math.max(line, column === 0 ? row : row + 1)
      // C names a type after its body.
      const first = kind === 'type' ? node.startPosition.row + 1 : line
      outline.symbols.push({ name, kind, ...(container && { container }), line: first, endLine })
    }
  }
  return outline
}

function definitionsIn(node: Node, { definitions }: Language): Definition[] {
  const definer = definitions[node.type]
  if (typeof definer === 'string') return [{ name: field(node, 'name'), kind: definer }]
  return [definer?.(node) ?? []].flat()
}
