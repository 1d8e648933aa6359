import { memoize } from '../../memoize'
import type { Passage } from '../../store/memory/passage'
import { passagesBySeq } from '../../store/memory/read-passages'
import type { Scope } from '../../store/memory/scope'
import { type Side, type TurnPlace, turnsBeside } from '../../store/memory/turns'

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

/** How many turns are read at first. Most exchanges are no longer. */
const FIRST_LOOK = 3

const isPerson = ({ author }: TurnPlace): boolean => author === 'person'
const isAssistant = (place: TurnPlace): boolean => place.author !== null && !isPerson(place)

/** Returns a reader of the sessions as they stood at `asOf`. It keeps what it has read, so make one for each question. */
export function openDialogue(scope: Scope, asOf: number | undefined): Dialogue {
  const filter = { asOf }
  const turnAt = memoize((seq: number) => passagesBySeq(scope, [seq], filter)[0])
  const beside = memoize((seq: number) =>
    memoize((side: Side) => memoize((count: number) => turnsBeside(scope, seq, { side, count, filter }))),
  )
  /** Returns the turns on one side, nearest first, at least as far as the `needed`th that is wanted. */
  const upTo = ({ seq }: Passage, side: Side, isWanted: typeof isPerson, needed = 1): TurnPlace[] => {
    for (let count = FIRST_LOOK * needed; ; count *= 8) {
      const places = beside(seq)(side)(count)
      if (places.length < count || places.filter(isWanted).length >= needed) return places
    }
  }
  const read = (place: TurnPlace | undefined): Passage | undefined => place && turnAt(place.seq)
  const nearest = (turn: Passage, side: Side, isWanted: typeof isPerson): Passage | undefined =>
    read(upTo(turn, side, isWanted).find(isWanted))
  const response = (turn: Passage): TurnPlace[] => {
    const after = upTo(turn, 'after', isPerson)
    const end = after.findIndex(isPerson)
    return (end < 0 ? after : after.slice(0, end)).filter(isAssistant)
  }
  return {
    request: (turn) => nearest(turn, 'before', isPerson),
    before: (turn) => nearest(turn, 'before', isAssistant),
    next: (turn) => read(response(turn)[0]),
    closing: (turn) => read(response(turn).at(-1)),
    reply: (turn) => nearest(turn, 'after', isPerson),
    soonAfter(turn): Passage[] {
      const soon = upTo(turn, 'after', isPerson, SOON).filter(isPerson).slice(0, SOON)
      return passagesBySeq(
        scope,
        soon.map(({ seq }) => seq),
        filter,
      )
    },
  }
}
