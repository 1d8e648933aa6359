import type { Child } from './dom'

/** What a view shows is kept after the `#`, so that reloading and going back both work. */
export type Params = Record<string, string | undefined>

/** Builds one view. `signal` aborts when the person leaves it. */
export type View = (params: Params, signal: AbortSignal) => Child | Promise<Child>

export function currentRoute(): { name: string; params: Params } {
  const [name = '', query] = location.hash.slice(1).split('?')
  return { name, params: Object.fromEntries(new URLSearchParams(query)) }
}

/** Returns the link to a view. */
export function linkTo(name: string, params: Params = {}): string {
  const query = String(new URLSearchParams(Object.entries(params).filter(isSet)))
  return `#${name}${query && `?${query}`}`
}

/** Notes a change within the current view, without building it again. */
export function keepParams(changes: Params, step: 'pushState' | 'replaceState' = 'replaceState'): void {
  const { name, params } = currentRoute()
  const link = linkTo(name, { ...params, ...changes })
  if (link !== location.hash) history[step](null, '', link)
}

function isSet(entry: [string, string | undefined]): entry is [string, string] {
  return Boolean(entry[1])
}
