import { isTest } from '../repo/file-roles'
import { symbolsNamed } from '../store/memory/code-map'
import type { Passage } from '../store/memory/passage'
import type { Scope } from '../store/memory/scope'

/** Returns the visible definitions of `name`, `Class.name`, `Class::name()` or `path#name`; those in tests last. */
export function findDefinitions(scope: Scope, typed: string): Passage[] {
  const [, holder, name = ''] = /^(?:(.+?)(?:[.#]|::?))?([^\s.:#()]+)(?:\(\))?$/.exec(typed) ?? []
  const isHeld = ({ ref, container }: Passage): boolean =>
    [ref, container, `${ref}#${container}`, `${ref}:${container}`].includes(holder ?? ref)
  return symbolsNamed(scope, name)
    .filter(isHeld)
    .sort((a, b) => Number(isTest(a.ref)) - Number(isTest(b.ref)))
}

/** Returns the name that tells a definition from every other, as `path#Class.name`. */
export function symbolRef({ ref, container, name }: Pick<Passage, 'ref' | 'container' | 'name'>): string {
  return `${ref}#${container ? `${container}.` : ''}${name}`
}
