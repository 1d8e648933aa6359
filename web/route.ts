import type { Child } from './dom'

/** What a view shows is kept after the `#`, so that reloading and going back both work. */
export type Params = Record<string, string | undefined>

/** Builds one view. `signal` aborts when the person leaves it. */
export type View = (params: Params, signal: AbortSignal) => Child | Promise<Child>

/** What an entry of the browser's history holds besides its link. */
type Entry = {
  /** Whether the entry before it is this page's too. */
  hasPrevious?: boolean
  /** Which half of a split a narrow window showed. */
  pane?: 'list' | 'detail' | undefined
}

export type Step = 'pushState' | 'replaceState'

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
export function keepParams(changes: Params, step: Step = 'replaceState'): void {
  const { name, params } = currentRoute()
  const link = linkTo(name, { ...params, ...changes })
  if (link !== location.hash) history[step](step === 'pushState' ? { hasPrevious: true } : entry(), '', link)
}

export function entry(): Entry {
  return history.state ?? {}
}

export function keepEntry(changes: Entry, step: Step = 'replaceState'): void {
  history[step]({ ...entry(), ...changes }, '')
}

function isSet(entry: [string, string | undefined]): entry is [string, string] {
  return Boolean(entry[1])
}
