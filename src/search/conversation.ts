import type { Filter } from '../store/memory/gate'
import { turnsOfSession } from '../store/memory/read-passages'
import { outdatedLists } from '../store/memory/turns'
import type { Candidate } from './find'

/** What a turn gains from its best neighbour, and from how much of the question its whole session has. */
const FROM_NEIGHBOUR = 0.3
const FROM_SESSION = 0.7
/** A turn with none of the words may be the answer to one that has this much of the question, or what it answers. */
const LEADS_ON = 0.6
/** The share of that turn's score that goes to the next one, and to the one before. */
const FOR_THE_NEXT = 0.6
const FOR_THE_PREVIOUS = 0.4
/** Only the best few sessions are worth fetching the turns of. */
const SESSIONS = 8

/**
 * Returns the candidates with each turn scored as part of its session. Neighbours are taken among the
 * visible turns, so a hidden one lifts nothing and leaves no gap.
 */
export function inConversation(candidates: readonly Candidate[], filter: Filter, asked: number): Candidate[] {
  const sessions: Candidate[][] = []
  for (const turn of withoutOutdatedLists(
    candidates.filter(({ kind }) => kind === 'session'),
    filter,
  )) {
    // A session that touched two repos is in both memories.
    const session = sessions.find(([other]) => other?.ref === turn.ref && other.scope === turn.scope)
    if (session) session.push(turn)
    else sessions.push([turn])
  }

  const turns = sessions.flatMap((hits, position) => {
    const [best] = hits
    if (!best) return []
    const order = position < SESSIONS ? turnsOfSession(best.scope, best.ref, filter) : []
    const overall = best.scores.reduce(
      (sum, _, word) => sum + Math.max(...hits.map(({ scores }) => scores[word] ?? 0)),
      0,
    )
    const own = new Map(hits.map(({ seq, score }) => [seq, score]))
    const beside = (seq: number, step: number): number => order[order.indexOf(seq) + step] ?? 0
    const scored = hits.map((hit) => {
      const neighbour = Math.max(...[-2, -1, 1, 2].map((step) => own.get(beside(hit.seq, step)) ?? 0))
      return {
        ...hit,
        score: (hit.score + FROM_NEIGHBOUR * neighbour + FROM_SESSION * overall) / (1 + FROM_SESSION),
      }
    })
    const leading = asked >= 2 ? scored.filter(({ covered }) => covered >= asked * LEADS_ON) : []
    const silent = new Map<number, Candidate>()
    for (const hit of leading)
      for (const [step, share] of [
        [1, FOR_THE_NEXT],
        [-1, FOR_THE_PREVIOUS],
      ] as const) {
        const [seq, score] = [beside(hit.seq, step), hit.score * share]
        if (seq && !own.has(seq) && score > (silent.get(seq)?.score ?? 0))
          silent.set(seq, { ...hit, seq, score, isReply: true })
      }
    return [...scored, ...withoutOutdatedLists([...silent.values()], filter)]
  })
  return [...candidates.filter(({ kind }) => kind !== 'session'), ...turns]
}

/** A to-do list is stored again at every tick, and only the last is news. */
function withoutOutdatedLists(turns: Candidate[], filter: Filter): Candidate[] {
  // On a hub or in a workspace, each store counts its own `seq`.
  const outdated = new Map(
    [...new Set(turns.map(({ scope }) => scope))].map((scope) => {
      const seqs = turns.filter((turn) => turn.scope === scope).map(({ seq }) => seq)
      return [scope, outdatedLists(scope, seqs, filter)]
    }),
  )
  return turns.filter(({ scope, seq }) => !outdated.get(scope)?.includes(seq))
}
