import { posix } from 'node:path'
import type { Node } from 'web-tree-sitter'
import { type Definition, field, type Language, unquoted } from '../language'

/** `class Billing::Invoice` defines Invoice in Billing. */
function scoped(kind: string): (node: Node) => Definition {
  return (node) => {
    const name = field(node, 'name')
    return { name: field(name, 'name') ?? name, kind, container: field(name, 'scope')?.text }
  }
}

export const ruby: Language = {
  grammar: 'ruby',
  extensions: ['rb', 'rake'],
  definitions: {
    class: scoped('class'),
    module: scoped('module'),
    method: 'function',
    singleton_method: 'method',
    assignment(node): Definition | undefined {
      const name = field(node, 'left')
      return name?.type === 'constant' ? { name, kind: 'constant' } : undefined
    },
  },
  imports: {
    call(node): (string | undefined)[] {
      const method = field(node, 'method')?.text
      if (method !== 'require' && method !== 'require_relative') return []
      const argument = field(node, 'arguments')?.firstNamedChild
      const name = argument?.type === 'string' ? unquoted(argument) : undefined
      return [name && method === 'require_relative' && !name.startsWith('.') ? `./${name}` : name]
    },
  },
  resolve(specifier, from, paths): string[] {
    const file = `${specifier.replace(/\.rb$/, '')}.rb`
    if (specifier.startsWith('.')) return paths.first([posix.join(posix.dirname(from), file)])
    return paths.endingIn(
      ['lib', 'spec', 'test'].map((folder) => `${folder}/${file}`),
      from,
    )
  },
}
