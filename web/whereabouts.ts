import type { Whereabouts } from '../src/viewer/repos'
import { call } from './api'

let known: Whereabouts = { repo: '', workspace: undefined, repos: [], others: [] }

/** A failure needs no word here: the view's own call meets it too. */
export async function learnWhereabouts(): Promise<void> {
  known = await call('whereabouts', {}).catch(() => known)
}

export function whereabouts(): Whereabouts {
  return known
}

/**
 * Returns a link to a view as another repo of the workspace has it. The repo is named before the `#`, so the page
 * is loaded again, and nothing that was begun in one repo, such as an Undo, can act on another.
 */
export function inRepo(repo: string | undefined, link: string): string {
  return repo === undefined || repo === known.repo ? link : `?${new URLSearchParams({ repo })}${link}`
}
