import { printable } from '../src/text/printable'

/** A string is always a text node, less any code that would reorder it. Anything absent is left out. */
export type Child = Node | string | false | null | undefined | readonly Child[]

type Attributes = { class?: string | false } & {
  [name: `${'aria' | 'data'}-${string}`]: string | boolean | undefined
}

type Properties<Tag extends keyof HTMLElementTagNameMap> = Attributes &
  Partial<Omit<HTMLElementTagNameMap[Tag], `${'inner' | 'outer'}${string}` | 'style'>>

/** Returns a new element. The page is built by this alone, so no text is ever parsed as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<Tag> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = fill(document.createElement(tag), ...children)
  for (const [name, value] of Object.entries<unknown>(properties)) {
    if (value === undefined) continue
    if (name === 'class') element.className = String(value || '')
    else if (name.includes('-')) element.setAttribute(name, String(value))
    else Reflect.set(element, name, value)
  }
  return element
}

/**
 * Replaces what is in an element, and returns it. Focus stays on the control with the same `data-key`. If that has
 * gone, it goes to the section that held it, and not to a neighbour, which the next key would press.
 */
export function fill<Parent extends HTMLElement>(parent: Parent, ...children: Child[]): Parent {
  const focused = document.activeElement
  const hadFocus = focused instanceof HTMLElement && focused !== parent && parent.contains(focused)
  parent.replaceChildren(...nodesOf(children))
  if (!hadFocus) return parent
  const find = (name: string, value: string | null | undefined): HTMLElement | null =>
    value ? parent.querySelector(`[${name}="${CSS.escape(value)}"]`) : null
  const same = parent.contains(focused) ? focused : find('data-key', focused.dataset.key)
  const holder =
    find('aria-label', focused.closest('section')?.ariaLabel) ?? parent.closest<HTMLElement>('[tabindex]')
  ;(same ?? holder)?.focus({ preventScroll: !same })
  return parent
}

function nodesOf(child: Child): (Node | string)[] {
  if (!child) return []
  if (typeof child === 'string') return [printable(child)]
  return child instanceof Node ? [child] : child.flatMap(nodesOf)
}
