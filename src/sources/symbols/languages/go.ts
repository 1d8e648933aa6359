import type { Node } from 'web-tree-sitter'
import { childrenOf, type Definition, field, type Language, tails, unquoted } from '../language'

const TYPE_KINDS: Readonly<Record<string, string>> = { struct_type: 'struct', interface_type: 'interface' }

function names(kind: string): (node: Node) => Definition[] {
  return (node) =>
    node
      .childrenForFieldName('name')
      .filter(({ isNamed }) => isNamed)
      .map((name) => ({ name, kind }))
}

export const go: Language = {
  grammar: 'go',
  extensions: ['go'],
  definitions: {
    function_declaration: 'function',
    method_declaration(node): Definition | undefined {
      const [receiver] = childrenOf(field(node, 'receiver'), 'parameter_declaration')
      const container = field(receiver, 'type')?.text.replace(/^\*|\[.*/gs, '')
      return { name: field(node, 'name'), kind: 'method', container }
    },
    method_elem: 'method',
    type_spec: (node) => ({
      name: field(node, 'name'),
      kind: TYPE_KINDS[field(node, 'type')?.type ?? ''] ?? 'type',
    }),
    type_alias: 'type',
    const_spec: names('constant'),
    var_spec: names('variable'),
  },
  imports: { import_spec: (node) => [unquoted(field(node, 'path'))] },
  resolve(specifier, from, paths): string[] {
    // The module's own name is not known here, so the longest tail that is a folder is taken.
    for (const folder of tails(specifier.split('/')).slice(1)) {
      const files = paths.inFolder(folder, '.go', from).filter((file) => !file.endsWith('_test.go'))
      const isSure = folder.includes('/') || files[0]?.startsWith(`${folder}/`)
      if (files.length > 0 && isSure) return files
    }
    return []
  },
}
