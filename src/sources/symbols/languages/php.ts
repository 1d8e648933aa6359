import { posix } from 'node:path'
import type { Node } from 'web-tree-sitter'
import { childrenOf, type Language, tails, unquoted } from '../language'

/** `require __DIR__ . '/a.php'` is `./a.php`. */
function included(node: Node): (string | undefined)[] {
  const path = unquoted(node.descendantsOfType(['string', 'encapsed_string']).at(-1))
  return [path?.replace(/^\//, './')]
}

export const php: Language = {
  grammar: 'php',
  extensions: ['php'],
  definitions: {
    class_declaration: 'class',
    interface_declaration: 'interface',
    trait_declaration: 'trait',
    enum_declaration: 'enum',
    function_definition: 'function',
    method_declaration: 'method',
    const_element: (node) => ({ name: node.firstNamedChild, kind: 'constant' }),
  },
  imports: {
    namespace_use_clause(node): string[] {
      const group = node.parent?.type === 'namespace_use_group' ? node.parent.parent : undefined
      const names = [...childrenOf(group, 'namespace_name'), node.firstNamedChild]
      return [names.map((name) => name?.text).join('\\')]
    },
    require_expression: included,
    require_once_expression: included,
    include_expression: included,
    include_once_expression: included,
  },
  resolve(specifier, from, paths): string[] {
    if (specifier.endsWith('.php'))
      return paths.first([posix.join(posix.dirname(from), specifier), specifier])
    // An autoloader maps the start of a namespace to a folder of any name, most often src or app.
    const files = tails(specifier.split('\\').filter(Boolean)).flatMap((name) =>
      name.includes('/') ? [`${name}.php`] : [`src/${name}.php`, `app/${name}.php`],
    )
    return paths.endingIn(files, from)
  },
}
