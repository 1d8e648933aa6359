import type { Child } from '../../dom'

/** One thing that the Sessions view lists, under a heading if it has a `group`. */
export type Entry = { id: string; group?: string; row: Child; detail: () => Promise<Child> }
