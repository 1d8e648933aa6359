import type { Node } from 'web-tree-sitter'

/** What a syntax node defines. A `container` given here replaces the one that the node sits in. */
export type Definition = {
  name: Node | null | undefined
  kind: string
  container?: string | undefined
  /** It only shares the node with whatever else is defined there, and does not contain it. */
  isLeaf?: boolean
}

/** A kind, for a node whose `name` field says what it defines, or a function that reads the node. */
export type Definer = string | ((node: Node) => Definition | Definition[] | undefined)

/** The paths that one reader sees, as an import's target is looked for among them. */
export type PathIndex = {
  /** Returns the first of the candidates that exists, or nothing. */
  first(candidates: string[]): string[]
  /** Returns the file nearest to `from` that ends in the first of the suffixes to match, or nothing. */
  endingIn(suffixes: string[], from: string): string[]
  /** Returns the files with `extension` in the folder nearest to `from` that ends in `suffix`. */
  inFolder(suffix: string, extension: string, from: string): string[]
}

/** All that knos knows about one programming language. */
export type Language = {
  /** The name in `tree-sitter-<grammar>.wasm`. */
  grammar: string
  extensions: readonly string[]
  /** By node type. */
  definitions: Readonly<Record<string, Definer>>
  /** By node type: the specifiers that the node imports. */
  imports: Readonly<Record<string, (node: Node) => (string | undefined)[]>>
  /** Returns the files that a specifier in the file `from` refers to. */
  resolve(specifier: string, from: string, paths: PathIndex): string[]
  /** Returns text that parses sooner, with the same definitions on the same lines. */
  simplify?(text: string): string
}

/** A kind for nodes that hold other definitions and are not one themselves, such as Rust's `impl`. */
export const BLOCK = 'block'

/** Returns the node in a named field. */
export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined
}

/** Returns the named children of the given types. */
export function childrenOf(node: Node | null | undefined, ...types: string[]): Node[] {
  return node?.namedChildren.filter((child) => types.includes(child.type)) ?? []
}

/** Returns a string literal's text without its quotes. */
export function unquoted(node: Node | undefined): string | undefined {
  return node?.text.replace(/^["'`<]|["'`>]$/g, '')
}

/** Returns `a/b/c`, `a/b` and `a` for the parts a, b and c: the end of an import may name a member. */
export function shrinking(parts: string[], fewest = 1): string[] {
  return parts
    .map((_, dropped) => parts.slice(0, parts.length - dropped))
    .filter(({ length }) => length >= fewest)
    .map((kept) => kept.join('/'))
}

/** Returns `a/b/c`, `b/c` and `c`: the start of an import may name a package, not a folder. */
export function tails(parts: string[]): string[] {
  return parts.map((_, dropped) => parts.slice(dropped).join('/'))
}
