import type { Checkout } from '../project/project'

/** `verb` is "Reading" unless it is given. */
export type Progress = { verb?: string; stage: string; done: number; total?: number }

export type ReadOptions = {
  /** Asked between steps: true once the time for catching up is spent. */
  outOfTime: () => boolean
  onProgress: (progress: Progress) => void
  /** There is no hurry, so look also where a change is unlikely. */
  thorough?: boolean
}

/** Something that passages come from. */
export type Source = {
  /** Says cheaply whether there may be something new. Every question asks it, so it starts no process. */
  isBehind(checkout: Checkout): boolean
  /** Reads what is new, in steps that each commit. Returns false if it ran out of time first. */
  read(checkout: Checkout, options: ReadOptions): Promise<boolean>
}
