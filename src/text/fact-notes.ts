import type { Answer, Move } from '../reply'

type Marked = Pick<Answer, 'evidence' | 'staleReason' | 'conflictsWith' | 'disputedBy' | 'unreviewed'>

/** Returns the warnings that go with a fact, a line each. */
export function factWarnings({
  staleReason,
  conflictsWith = [],
  disputedBy = [],
  unreviewed,
}: Marked): string[] {
  const others = conflictsWith.filter((id) => !disputedBy.includes(id))
  return [
    ...(staleReason ? [`May be out of date: ${staleReason}.`] : []),
    ...(disputedBy.length > 0 ? [`Disputed by ${disputedBy.join(', ')}, written later.`] : []),
    ...(others.length > 0 ? [`May conflict with ${others.join(', ')}.`] : []),
    ...(unreviewed ? ['Unreviewed: no person has approved it.'] : []),
  ]
}

/** Returns the line that lists a fact's evidence, if it has any. */
export function evidenceLine({ evidence = [] }: Marked): string[] {
  const named = evidence.map(({ kind, ref }) =>
    kind === 'commit'
      ? `commit ${ref.slice(0, 8)}`
      : kind === 'fact' || kind === 'session'
        ? `${kind} ${ref}`
        : ref,
  )
  return named.length > 0 ? [`Evidence: ${named.join(', ')}`] : []
}

/** Returns the warning for a superseded fact that some readers are still given. */
export function servedNote(id: string, readers: readonly string[]): string {
  return `${id} is still served to ${readers.join(', ')}, who cannot see what replaced it. To stop that: knos forget ${id}`
}

/** Returns what has become of a piece of evidence, and so what a fact that is saved now cites. */
export function describeMove({ from, fate, to }: Move): string {
  if (fate === 'moved') return `${from.ref} is now ${to?.ref}.`
  return fate === 'lost'
    ? `The lines of ${from.ref} could not be traced, so all of ${to?.ref} stands for them until you cite others.`
    : `${from.ref} is gone, so it no longer counts as evidence.`
}

export function missingPathNote(path: string): string {
  return `There is no ${path} in this worktree. Check its spelling: a fact's paths decide who sees it.`
}

export function keptPathNote(path: string): string {
  return `It still rests on ${path}, which it cites or is about.`
}
