import {
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import type { JsonSyntax } from './setup'

// jsonc-parser's own `modify` reformats the lines around an edit. These edits touch no other byte,
// and `removeAt` undoes `append` exactly.

const COMMENT = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g

/** Returns why the text is not an object in this syntax, or undefined if it is one. */
export function jsonProblem(text: string, syntax: JsonSyntax): string | undefined {
  const errors: ParseError[] = []
  const root = parseTree(text, errors, {
    disallowComments: syntax === 'json',
    allowTrailingComma: syntax === 'jsonc',
  })
  const [first] = errors
  if (!first) return root?.type === 'object' ? undefined : 'it is not a JSON object'
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&')
  return `${cause.toLowerCase()} on line ${text.slice(0, first.offset).split('\n').length}`
}

/** Returns the value at a path, or undefined. */
export function valueAt(text: string, path: JSONPath): unknown {
  const node = nodeAt(text, path)
  // The parser's objects have no prototype, which a deep comparison would count as a difference.
  return node && structuredClone(getNodeValue(node))
}

/** Returns the source of the value at a path, or undefined. */
export function sourceAt(text: string, path: JSONPath): string | undefined {
  const node = nodeAt(text, path)
  return node && text.slice(node.offset, end(node))
}

/** Returns the text with the value at a path spelled as `source`. */
export function replaceSource(text: string, path: JSONPath, source: string): string {
  const node = existing(text, path)
  return text.slice(0, node.offset) + source + text.slice(end(node))
}

/** Returns the text with a value at the path, making any objects on the way. */
export function setAt(text: string, path: JSONPath, value: unknown): string {
  const node = nodeAt(text, path)
  if (node) return replaceSource(text, path, spell(value, styleOf(text), indentAt(text, node.offset)))
  const parent = path.slice(0, -1)
  const key = String(path.at(-1))
  return nodeAt(text, parent) ? append(text, parent, value, key) : setAt(text, parent, { [key]: value })
}

/** Returns the text with one more member at the end of a list or, given a key, of an object. */
export function append(text: string, path: JSONPath, value: unknown, key?: string): string {
  const container = existing(text, path)
  const last = container.children?.at(-1)
  const close = end(container) - 1
  const at = text.slice(0, close).trimEnd().length
  const hasLines = text.slice(container.offset, close).includes('\n')
  const style = last && !hasLines ? ONE_LINE : styleOf(text)
  const outer = indentAt(text, container.offset)
  const lastIndent = last && indentAt(text, last.offset)
  const indent = lastIndent && lastIndent !== outer ? lastIndent : outer + style.unit
  const opening = style.newline && style.newline + indent
  const member = `${opening}${key === undefined ? '' : `${JSON.stringify(key)}: `}${spell(value, style, indent)}`
  const isBare = at === container.offset + 1 && !hasLines
  if (!last) return insert(text, at, isBare && style.newline ? member + style.newline + outer : member)
  if (commaIn(text, end(last), close) >= 0) return insert(text, at, `${member},`)
  return insert(insert(text, at, member), end(last), ',')
}

/** Returns the text without the member at a path. Comments around it stay. */
export function removeAt(text: string, path: JSONPath): string {
  return removeNode(text, existing(text, path))
}

/** Returns whether the path's last key is written twice in its object. */
export function isRepeated(text: string, path: JSONPath): boolean {
  const parent = nodeAt(text, path.slice(0, -1))
  return parent !== undefined && membersOf(parent, path.at(-1) ?? '').length > 1
}

/** Returns the text without the matching values at a path, or items of lists there, that a parser discards. */
export function removeDiscarded(text: string, path: JSONPath, matches: (value: unknown) => boolean): string {
  const kept = nodeAt(text, path)
  const found = nodesAt(text, path)
    .filter(({ offset }) => offset !== kept?.offset)
    .flatMap((node) => (node.type === 'array' ? (node.children ?? []) : [node]))
    .find((node) => matches(getNodeValue(node)))
  return found ? removeDiscarded(removeNode(text, found), path, matches) : text
}

function removeNode(text: string, node: Node): string {
  const member = node.parent?.type === 'property' ? node.parent : node
  const container = member.parent as Node
  const siblings = container.children as Node[]
  const previous = siblings[siblings.indexOf(member) - 1]
  const next = siblings[siblings.indexOf(member) + 1]
  const after = commaIn(text, end(member), next?.offset ?? end(container))
  const before = after < 0 && previous ? commaIn(text, end(previous), member.offset) : -1
  const rest = (after < 0 ? text : cut(text, after)).slice(end(member))
  // The space before it goes too, unless that would pull the rest of its line up into a comment.
  const gap = text.slice(previous ? end(previous) : container.offset, member.offset)
  const comment = gap.match(COMMENT)?.at(-1)?.trimEnd()
  const followsComment = comment?.startsWith('//') && gap.trimEnd().endsWith(comment)
  const keepsSpace = followsComment && !/^[ \t]*\r?\n/.test(rest)
  const head = keepsSpace ? text.slice(0, member.offset) : text.slice(0, member.offset).trimEnd()
  return (before < 0 ? head : cut(head, before)) + rest
}

type Style = { newline: string; unit: string }
const ONE_LINE: Style = { newline: '', unit: '' }

function styleOf(text: string): Style {
  if (!text.trim().includes('\n') && text.includes('"')) return ONE_LINE
  return { newline: text.includes('\r\n') ? '\r\n' : '\n', unit: /^([ \t]{1,8})"/m.exec(text)?.[1] ?? '  ' }
}

function spell(value: unknown, { newline, unit }: Style, indent: string): string {
  return JSON.stringify(value, null, unit).replaceAll('\n', newline + indent)
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? ''
}

/** Returns the offset of the comma between two members, or -1. */
function commaIn(text: string, from: number, to: number): number {
  const at = text
    .slice(from, to)
    .replace(COMMENT, (comment) => ' '.repeat(comment.length))
    .indexOf(',')
  return at < 0 ? -1 : from + at
}

/** Of two members with one key, hosts keep the last. jsonc-parser's own search finds the first. */
function nodeAt(text: string, path: JSONPath): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => node && membersOf(node, step).at(-1), rootOf(text))
}

function nodesAt(text: string, path: JSONPath): Node[] {
  const root = rootOf(text)
  return path.reduce((nodes, step) => nodes.flatMap((node) => membersOf(node, step)), root ? [root] : [])
}

function membersOf({ type, children = [] }: Node, step: string | number): Node[] {
  if (typeof step === 'number') return type === 'array' ? children.slice(step, step + 1) : []
  const properties = type === 'object' ? children.map((property) => property.children ?? []) : []
  return properties.flatMap(([key, value]) => (key?.value === step && value ? [value] : []))
}

function rootOf(text: string): Node | undefined {
  return parseTree(text, [], { allowTrailingComma: true })
}

function existing(text: string, path: JSONPath): Node {
  const node = nodeAt(text, path)
  if (!node) throw new RangeError(`Nothing at ${path.join('.')}`)
  return node
}

function end(node: Node): number {
  return node.offset + node.length
}

function insert(text: string, at: number, addition: string): string {
  return text.slice(0, at) + addition + text.slice(at)
}

function cut(text: string, at: number): string {
  return text.slice(0, at) + text.slice(at + 1)
}
