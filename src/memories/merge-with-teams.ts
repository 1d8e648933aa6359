import type { Answer, Reply } from '../reply'
import type { Description } from '../search/describe'
import type { Query } from './memory'

/** With fewer places than this, none is kept for a teammate. */
const ROOM_FOR_ONE = 3

/** Returns a local reply and teams' replies as one. `isKnown` says which of their answers the reader's clone has. */
export function mergeWithTeams<Result extends Reply>(
  { tool, extra }: Pick<Query, 'tool' | 'extra'>,
  local: Result | Reply,
  teams: readonly Reply[],
  isKnown: (answer: Answer) => boolean,
): Result | Reply {
  if (teams.length === 0) return local
  const answered = teams.filter(({ status }) => status === 'answered')
  const lists = answered.map(({ answers }) => answers)
  const answers =
    tool === 'search'
      ? byRank(local.answers, lists, isKnown, Number(extra?.limit))
      : inOrder(
          local.answers,
          lists.flat().filter((answer) => !isKnown(answer)),
        )
  const isFromTeam = answers.some(({ source }) => source.owner)

  const isTopic = (reply: Reply): boolean => (reply as Partial<Description>).thing?.kind === 'topic'
  const better =
    isFromTeam && (local.status !== 'answered' || isTopic(local))
      ? (answered.find((reply) => !isTopic(reply)) ?? answered[0])
      : undefined
  const { message: _miss, weak: _weak, ...rest } = local
  const base = isFromTeam
    ? { ...rest, ...better, held: local.held, status: 'answered' as const, message: undefined }
    : local
  const troubled = teams.filter(({ unanswered }) => unanswered)
  const message = [base.message, ...troubled.map((reply) => reply.message)].filter(Boolean).join('\n')
  const receipts = teams.flatMap((reply) => reply.receipts ?? [])
  const { message: _, ...fields } = base
  return {
    ...fields,
    answers,
    ...(message && { message }),
    ...(troubled.length > 0 && { unanswered: troubled.flatMap((reply) => reply.unanswered ?? []) }),
    ...(isFromTeam && { receipts }),
  }
}

/**
 * Scores from two memories cannot be compared, but a hub ranks teammates' words among the same code and commits
 * as the reader has. So each answer keeps the place that it had there, and the best one is never crowded out.
 */
function byRank(
  local: readonly Answer[],
  teams: readonly (readonly Answer[])[],
  isKnown: (answer: Answer) => boolean,
  limit: number,
): Answer[] {
  // The local answer wins a tie, unless the hub has seen both and judged otherwise.
  const beatsLocal = (list: readonly Answer[], place: number): boolean =>
    list.slice(place + 1).some(({ source }) => source.ref === local[place]?.source.ref)
  const theirs = teams.flatMap((list) =>
    list.flatMap((answer, place) =>
      isKnown(answer) ? [] : { answer, place: beatsLocal(list, place) ? place - 0.5 : place },
    ),
  )
  const placed = [...local.map((answer, place) => ({ answer, place })), ...theirs].sort(
    (a, b) => a.place - b.place,
  )
  const all = inOrder(
    [],
    placed.map(({ answer }) => answer),
    local,
  )
  const best = all.findIndex(({ source }) => source.owner)
  if (best >= limit && limit >= ROOM_FOR_ONE) all.splice(limit - 1, 0, ...all.splice(best, 1))
  return all.slice(0, limit)
}

/** Returns each answer once, a local one as it was found here, and each correction ahead of the fact that it disputes. */
function inOrder(
  first: readonly Answer[],
  rest: readonly Answer[],
  local: readonly Answer[] = first,
): Answer[] {
  const byId = new Map<string, Answer>()
  for (const answer of [...first, ...rest]) {
    const copies = [byId.get(answer.id), answer]
    const conflictsWith = [...new Set(copies.flatMap((copy) => copy?.conflictsWith ?? []))]
    const disputedBy = copies.find((copy) => copy?.disputedBy)?.disputedBy
    byId.set(answer.id, {
      ...(local.find(({ id }) => id === answer.id) ?? answer),
      ...(conflictsWith.length > 0 && { conflictsWith }),
      ...(disputedBy && { disputedBy }),
    })
  }
  const ordered = new Set<Answer>()
  for (const answer of byId.values()) {
    for (const id of answer.disputedBy ?? []) ordered.add(byId.get(id) ?? answer)
    ordered.add(answer)
  }
  return [...ordered]
}
