import { posix } from 'node:path'
import type { Node } from 'web-tree-sitter'
import { childrenOf, type Definition, field, type Language, shrinking } from '../language'

function importedNames(node: Node): string[] {
  return node.childrenForFieldName('name').map((name) => (field(name, 'name') ?? name).text)
}

function assigned(node: Node): Definition[] {
  const left = field(node, 'left')
  const names =
    left?.type === 'identifier'
      ? [left]
      : /^pattern_list$|_pattern$/.test(left?.type ?? '')
        ? childrenOf(left, 'identifier')
        : []
  return names.flatMap((name) => {
    if (/^[A-Z_][A-Z_\d]+$/.test(name.text)) return { name, kind: 'constant' }
    return node.startPosition.column === 0 ? { name, kind: 'variable' } : []
  })
}

export const python: Language = {
  grammar: 'python',
  extensions: ['py', 'pyi'],
  definitions: {
    function_definition: 'function',
    class_definition: 'class',
    assignment: assigned,
  },
  imports: {
    import_statement: importedNames,
    // Each name may be a module of its own, so it is part of the specifier.
    import_from_statement(node): string[] {
      const module = field(node, 'module_name')?.text ?? ''
      const names = importedNames(node).map((name) =>
        module.endsWith('.') ? module + name : `${module}.${name}`,
      )
      return names.length > 0 ? names : [module]
    },
  },
  resolve(specifier, from, paths): string[] {
    const dots = specifier.length - specifier.replace(/^\.+/, '').length
    const modules = shrinking(specifier.slice(dots).split('.'))
    const files = modules.flatMap((module) => [`${module}.py`, `${module}/__init__.py`])
    const folder = posix.dirname(from)
    if (dots > 0)
      return paths.first(
        [...files, '__init__.py'].map((file) => posix.join(folder, '../'.repeat(dots - 1), file)),
      )
    // `import json` is not some package's json.py: a top-level module sits in a folder that is no package.
    const roots = [...shrinking(folder.split('/')), '.', 'src', 'lib'].filter(
      (root) => root === '.' || paths.first([`${root}/__init__.py`]).length === 0,
    )
    const near = paths.first(files.flatMap((file) => roots.map((root) => posix.join(root, file))))
    return near.length > 0
      ? near
      : paths.endingIn(
          files.filter((file) => file.includes('/')),
          from,
        )
  },
}
