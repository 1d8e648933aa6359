import { posix } from 'node:path'
import type { Node } from 'web-tree-sitter'
import { BLOCK, type Definition, field, type Language, type PathIndex, unquoted } from '../language'

const FUNCTIONS = new Set(['arrow_function', 'function_expression', 'generator_function'])
const ENDINGS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs', '.d.ts', '.json']

/** Follows `a = b = value` to the value. */
function kindOfValue(node: Node | undefined): string | undefined {
  let value = node
  while (value?.type === 'assignment_expression') value = field(value, 'right')
  if (value?.type === 'class') return 'class'
  return value && FUNCTIONS.has(value.type) ? 'function' : undefined
}

/** Returns the names that a pattern such as `{ a, b: [c = 1], ...d }` binds. */
function boundBy(pattern: Node | undefined): Node[] {
  if (!pattern) return []
  if (/^(identifier|shorthand_property_identifier_pattern)$/.test(pattern.type)) return [pattern]
  const inner = field(pattern, 'value') ?? field(pattern, 'left')
  return inner ? boundBy(inner) : pattern.namedChildren.flatMap(boundBy)
}

function variable(node: Node): Definition[] {
  const name = field(node, 'name')
  const isPattern = name?.type !== 'identifier'
  const value = field(node, 'value')
  const callable = kindOfValue(value)
  if (callable && !isPattern) return [{ name, kind: callable }]
  const declaration = node.parent
  const place = declaration?.parent?.type ?? ''
  // A pattern that is not exported only borrows names that are defined elsewhere.
  if (place !== 'export_statement' && (isPattern || !/^(program|ambient_declaration)$/.test(place))) return []
  if (value?.text.startsWith('require(')) return []
  const kind = declaration?.firstChild?.type === 'const' ? 'constant' : 'variable'
  return boundBy(name).map((each) => ({ name: each, kind, isLeaf: isPattern }))
}

/** `app.use = function () {}`, `Route.prototype.all = …` and `exports.limit = 3`. */
function assignment(node: Node): Definition | undefined {
  const target = field(node, 'left')
  if (target?.type !== 'member_expression') return undefined
  const value = field(node, 'right')
  const kind = kindOfValue(value)
  if (target.text === 'module.exports') return kind ? { name: field(value, 'name'), kind } : undefined
  const owner = field(target, 'object')?.text.replace(/\.prototype$/, '') ?? ''
  const name = field(target, 'property')
  if (/^(module\.)?exports$/.test(owner)) return { name, kind: kind ?? 'constant' }
  if (kind !== 'function' || !/^[\w$.]+$/.test(owner)) return undefined
  return { name, kind: 'method', container: owner === 'this' ? undefined : owner }
}

function member(nameField: string): (node: Node) => Definition | undefined {
  return (node) =>
    kindOfValue(field(node, 'value')) ? { name: field(node, nameField), kind: 'method' } : undefined
}

function source(node: Node): (string | undefined)[] {
  return [unquoted(field(node, 'source'))]
}

function loaded(node: Node): (string | undefined)[] {
  const callee = field(node, 'function')
  if (callee?.type !== 'import' && !(callee?.type === 'identifier' && callee.text === 'require')) return []
  const argument = field(node, 'arguments')?.firstNamedChild
  return argument?.type === 'string' ? [unquoted(argument)] : []
}

function resolve(specifier: string, from: string, paths: PathIndex): string[] {
  const isFolder = /(^|\/)\.{0,2}$/.test(specifier)
  // TypeScript is imported under the name that it will have once compiled.
  const spellings = (base: string): string[] => [
    base,
    ...(isFolder ? [] : ENDINGS.map((ending) => base.replace(/\.[cm]?jsx?$/, '') + ending)),
    ...ENDINGS.map((ending) => posix.join(base, `index${ending}`)),
  ]
  if (specifier.startsWith('.')) return paths.first(spellings(posix.join(posix.dirname(from), specifier)))
  const alias = /^(?:[@~#]\/|#|(?=src\/))(.+)/.exec(specifier)?.[1]
  return alias ? paths.endingIn(spellings(alias), from) : []
}

export const javascript: Language = {
  grammar: 'javascript',
  extensions: ['js', 'jsx', 'mjs', 'cjs'],
  definitions: {
    function_declaration: 'function',
    generator_function_declaration: 'function',
    class_declaration: 'class',
    method_definition: 'method',
    field_definition: member('property'),
    pair: member('key'),
    variable_declarator: variable,
    assignment_expression: assignment,
  },
  imports: { import_statement: source, export_statement: source, call_expression: loaded },
  resolve,
}

export const typescript: Language = {
  grammar: 'typescript',
  extensions: ['ts', 'mts', 'cts'],
  definitions: {
    ...javascript.definitions,
    abstract_class_declaration: 'class',
    interface_declaration: 'interface',
    type_alias_declaration: 'type',
    enum_declaration: 'enum',
    internal_module: 'module',
    module: BLOCK,
    function_signature: 'function',
    method_signature: 'method',
    abstract_method_signature: 'method',
    public_field_definition: member('name'),
  },
  imports: { ...javascript.imports, import_require_clause: source },
  resolve,
}

export const tsx: Language = { ...typescript, grammar: 'tsx', extensions: ['tsx'] }
