import { childrenOf, field, type Language, shrinking } from '../language'

export const java: Language = {
  grammar: 'java',
  extensions: ['java'],
  definitions: {
    class_declaration: 'class',
    record_declaration: 'class',
    interface_declaration: 'interface',
    annotation_type_declaration: 'interface',
    enum_declaration: 'enum',
    method_declaration: 'method',
    constructor_declaration: 'constructor',
    field_declaration: (node) =>
      /\bstatic\b/.test(childrenOf(node, 'modifiers')[0]?.text ?? '')
        ? childrenOf(node, 'variable_declarator').map((each) => ({
            name: field(each, 'name'),
            kind: 'constant',
          }))
        : undefined,
  },
  imports: { import_declaration: (node) => [node.text.replace(/^import\s+(static\s+)?|[\s;]/g, '')] },
  resolve(specifier, from, paths): string[] {
    const parts = specifier.replace(/\.\*$/, '').split('.')
    const file = paths.endingIn(
      shrinking(parts, 2).map((name) => `${name}.java`),
      from,
    )
    return file.length === 0 && specifier.endsWith('*')
      ? paths.inFolder(parts.join('/'), '.java', from)
      : file
  },
}
