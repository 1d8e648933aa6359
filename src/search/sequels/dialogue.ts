import { memoize } from '../../memoize'
import type { Passage } from '../../store/memory/passage'
import { passagesBySeq } from '../../store/memory/read-passages'
import type { Scope } from '../../store/memory/scope'
import { outlineOfSession, type TurnPlace } from '../../store/memory/turns'

/** Steps through sessions as one reader sees them, so a hidden turn leaves no gap. */
export type Dialogue = {
  /** The person's turn that this one follows. */
  request(turn: Passage): Passage | undefined
  /** The assistant's last words before this turn. */
  before(turn: Passage): Passage | undefined
  /** The assistant's first and last words after this turn, before the person speaks again. */
  next(turn: Passage): Passage | undefined
  closing(turn: Passage): Passage | undefined
  /** The person's next turn. */
  reply(turn: Passage): Passage | undefined
  /** The person's next few turns. */
  soonAfter(turn: Passage): Passage[]
}

const SOON = 6

const isPerson = ({ author }: TurnPlace): boolean => author === 'person'

/** Returns a reader of the sessions as they stood at `asOf`. It keeps what it has read, so make one for each question. */
export function openDialogue(scope: Scope, asOf: number | undefined): Dialogue {
  const outlineOf = memoize((ref: string) => outlineOfSession(scope, ref, { asOf }))
  const turnAt = memoize((seq: number) => passagesBySeq(scope, [seq], { asOf })[0])
  const around = ({ ref, seq }: Passage): { before: TurnPlace[]; after: TurnPlace[] } => {
    const outline = outlineOf(ref)
    const at = outline.findIndex((place) => place.seq === seq)
    return at < 0 ? { before: [], after: [] } : { before: outline.slice(0, at), after: outline.slice(at + 1) }
  }
  const response = (turn: Passage): TurnPlace[] => {
    const { after } = around(turn)
    const end = after.findIndex(isPerson)
    return (end < 0 ? after : after.slice(0, end)).filter(({ author }) => author !== null)
  }
  const read = (place: TurnPlace | undefined): Passage | undefined => place && turnAt(place.seq)
  return {
    request: (turn) => read(around(turn).before.findLast(isPerson)),
    before: (turn) =>
      read(around(turn).before.findLast((place) => place.author !== null && !isPerson(place))),
    next: (turn) => read(response(turn)[0]),
    closing: (turn) => read(response(turn).at(-1)),
    reply: (turn) => read(around(turn).after.find(isPerson)),
    soonAfter: (turn) =>
      around(turn)
        .after.filter(isPerson)
        .slice(0, SOON)
        .flatMap((place) => read(place) ?? []),
  }
}
