import type { Answer } from '../reply'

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
