import { posix } from 'node:path'
import type { Node } from 'web-tree-sitter'
import { BLOCK, type Definition, field, type Language, type PathIndex, shrinking } from '../language'

/** Returns `a::b` and `a::c` for `a::{b, c as d}`. */
function usedPaths(node: Node | undefined): string[] {
  if (!node || node.type.endsWith('comment')) return []
  if (node.type === 'use_list') return node.namedChildren.flatMap(usedPaths)
  if (node.type === 'use_as_clause') return usedPaths(field(node, 'path'))
  if (node.type !== 'scoped_use_list') return [node.text.replace(/::\*$/, '')]
  const prefix = field(node, 'path')?.text ?? ''
  return usedPaths(field(node, 'list')).map((rest) => (rest === 'self' ? prefix : `${prefix}::${rest}`))
}

function uses(node: Node): string[] {
  // Inside `mod tests { … }`, `super` is this very file.
  const isInline = node.parent?.parent?.type === 'mod_item'
  return usedPaths(field(node, 'argument')).map((path) =>
    isInline ? path.replace(/^super\b/, 'self') : path,
  )
}

function resolve(specifier: string, from: string, paths: PathIndex): string[] {
  const [head = '', ...rest] = specifier.split('::')
  const within = (folder: string, parts: string[]): string[] =>
    shrinking(parts).flatMap((module) => [
      posix.join(folder, `${module}.rs`),
      posix.join(folder, module, 'mod.rs'),
    ])
  const roots = (folder: string): string[] => ['lib.rs', 'main.rs'].map((file) => posix.join(folder, file))
  const inModule = (folder: string, parts: string[]): string[] =>
    paths.first([...within(folder, parts), `${folder}.rs`, posix.join(folder, 'mod.rs'), ...roots(folder)])

  const folder = posix.dirname(from)
  const own = /(^|\/)(mod|lib|main)\.rs$/.test(from) ? folder : from.slice(0, -'.rs'.length)
  if (head === 'self') return inModule(own, rest)
  if (head === 'super') {
    const parts = rest.filter((part) => part !== 'super')
    return inModule(posix.join(own, ...Array(1 + rest.length - parts.length).fill('..')), parts)
  }
  if (head === 'crate') {
    const [root] = paths.first([...shrinking(folder.split('/')), '.'].flatMap(roots))
    return inModule(root ? posix.dirname(root) : folder, rest)
  }
  const child = paths.first(within(own, [head, ...rest]))
  if (child.length > 0) return child
  const [crate] = paths.endingIn([`${head}/src/lib.rs`, `${head.replaceAll('_', '-')}/src/lib.rs`], from)
  return crate ? inModule(posix.dirname(crate), rest) : []
}

export const rust: Language = {
  grammar: 'rust',
  extensions: ['rs'],
  definitions: {
    function_item: 'function',
    function_signature_item: 'function',
    struct_item: 'struct',
    union_item: 'struct',
    enum_item: 'enum',
    trait_item: 'trait',
    type_item: 'type',
    const_item: 'constant',
    static_item: 'constant',
    macro_definition: 'macro',
    mod_item: (node) => field(node, 'body') && { name: field(node, 'name'), kind: 'module' },
    impl_item(node): Definition | undefined {
      const type = field(node, 'type')
      const plain = field(type, 'type') ?? type
      return { name: field(plain, 'name') ?? plain, kind: BLOCK }
    },
  },
  imports: {
    use_declaration: uses,
    mod_item: (node) => (field(node, 'body') ? [] : [`self::${field(node, 'name')?.text}`]),
  },
  resolve,
}
