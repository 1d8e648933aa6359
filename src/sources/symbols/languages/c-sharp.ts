import { childrenOf, field, type Language, tails } from '../language'

export const cSharp: Language = {
  grammar: 'c-sharp',
  extensions: ['cs'],
  definitions: {
    namespace_declaration: 'module',
    class_declaration: 'class',
    record_declaration: 'class',
    struct_declaration: 'struct',
    interface_declaration: 'interface',
    enum_declaration: 'enum',
    delegate_declaration: 'type',
    method_declaration: 'method',
    local_function_statement: 'function',
    constructor_declaration: 'constructor',
    property_declaration: 'property',
    field_declaration: (node) =>
      childrenOf(node, 'modifier').some(({ text }) => text === 'const' || text === 'static')
        ? childrenOf(childrenOf(node, 'variable_declaration')[0], 'variable_declarator').map((each) => ({
            name: field(each, 'name'),
            kind: 'constant',
          }))
        : undefined,
  },
  imports: { using_directive: (node) => [childrenOf(node, 'qualified_name', 'identifier').at(-1)?.text] },
  resolve(specifier, from, paths): string[] {
    if (/^(System|Microsoft)\b/.test(specifier)) return []
    // By convention a namespace is a folder, under a project whose own folder may have dots in its name.
    const parts = specifier.split('.')
    const dotted = parts.map((_, at) => [parts.slice(0, at + 1).join('.'), ...parts.slice(at + 1)].join('/'))
    const folders = [...dotted, ...tails(parts).slice(1)]
    for (const folder of folders) {
      const files = paths.inFolder(folder, '.cs', from)
      if (files.length > 0) return files
    }
    return paths.endingIn(
      folders.filter((name) => name.includes('/')).map((name) => `${name}.cs`),
      from,
    )
  },
}
