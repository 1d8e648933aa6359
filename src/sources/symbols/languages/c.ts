import { posix } from 'node:path'
import type { Node } from 'web-tree-sitter'
import { type Definition, field, type Language } from '../language'

const COMMENT_OR_STRING = /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|"(?:[^"\\\n]|\\.){0,4096}"|'(?:[^'\\\n]|\\.){1,8}'/g
/** A line that can be inside a body laid out the usual way: blank, indented, a directive or a label. */
const INNER_LINE = /^(?:$|[\s#]|\w+:(?!:))/

/**
 * Empties comments, function bodies and tables. They are most of a C file and define nothing, and an
 * `#ifdef` inside one can make the parser lose the functions after it.
 */
function simplify(text: string): string {
  const lines = text
    .replace(COMMENT_OR_STRING, (found) => (found[0] === '/' ? found.replace(/[^\n]+/g, ' ') : found))
    .split('\n')
    .map((line) => line.trimEnd())
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? ''
    const opensBody = line === '{' ? lines[at - 1]?.endsWith(')') : /^[^\s#].*[)=] ?\{$/.test(line)
    if (!opensBody) continue
    let end = at + 1
    while (end < lines.length && INNER_LINE.test(lines[end] ?? '')) end++
    if (lines[end]?.startsWith('}')) lines.fill('', at + 1, end)
    at = end - 1
  }
  return lines.join('\n')
}

/** Digs the name out of a declarator such as `*(*name)(int)` or `Outer::Inner::name()`. */
function declared(declarator: Node | undefined, kind: string): Definition {
  let name = declarator
  let container: string | undefined
  while (name && /declarator$|^qualified_identifier$|^template_function$/.test(name.type)) {
    const scope = field(name, 'scope')
    if (scope) container = (field(scope, 'name') ?? scope).text
    name = field(name, 'declarator') ?? field(name, 'name') ?? name.lastNamedChild ?? undefined
  }
  return { name, kind: container && kind === 'function' ? 'method' : kind, container }
}

function withBody(kind: string): (node: Node) => Definition | undefined {
  return (node) => field(node, 'body') && { name: field(node, 'name'), kind }
}

/** After a macro, `API int (*hook)(void)` parses as a variable named `int` with arguments for its constructor. */
function initialised(node: Node): Definition | undefined {
  const value = field(node, 'value')
  const isMisread = value?.type === 'argument_list' && (value.text.startsWith('(*') || node.parent?.hasError)
  return isMisread ? undefined : declared(node, 'variable')
}

/** Returns the variables that a declaration defines without a value, such as `struct server server;`. */
function uninitialised(node: Node): Definition[] {
  // Behind a macro, the parser takes types for names and the bodies of functions for the top of the file.
  if (node.hasError || node.parent?.type === 'compound_statement' || /^extern\b|\(/.test(node.text)) return []
  return node
    .childrenForFieldName('declarator')
    .filter(({ type }) => type !== 'init_declarator')
    .map((each) => ({ ...declared(each, 'variable'), isLeaf: true }))
}

/** One grammar reads both C and C++. Prototypes are left out, so that a name leads to its body. */
export const c: Language = {
  grammar: 'cpp',
  extensions: ['c', 'h', 'cc', 'cpp', 'cxx', 'c++', 'hh', 'hpp', 'hxx'],
  definitions: {
    function_definition: (node) => declared(field(node, 'declarator'), 'function'),
    struct_specifier: withBody('struct'),
    union_specifier: withBody('struct'),
    class_specifier: withBody('class'),
    enum_specifier: withBody('enum'),
    enumerator: 'constant',
    namespace_definition: 'module',
    type_definition: (node) => node.childrenForFieldName('declarator').map((each) => declared(each, 'type')),
    alias_declaration: 'type',
    declaration: uninitialised,
    init_declarator: initialised,
    preproc_function_def: 'macro',
    // An include guard has no value, and is not worth finding.
    preproc_def: (node) => field(node, 'value') && { name: field(node, 'name'), kind: 'macro' },
  },
  imports: { preproc_include: (node) => [field(node, 'path')?.text.replaceAll('"', '')] },
  resolve(specifier, from, paths): string[] {
    const name = specifier.replace(/^<|>$/g, '')
    // `<time.h>` is the system's, whatever some vendored folder holds.
    if (name !== specifier) return paths.endingIn([name.includes('/') ? name : `include/${name}`], from)
    const beside = paths.first([posix.join(posix.dirname(from), name)])
    return beside.length > 0 ? beside : paths.endingIn([name], from)
  },
  simplify,
}
