import type { Passage } from '../../store/memory/passage'
import { directs, objects, reportsChange, rethinks, reverses, statesSomething } from './cues'
import type { Dialogue } from './dialogue'
import { isProposal } from './replies'
import { countAsked, type Subject, TIED, tieTo } from './subject'

/** The turns that make up one change of mind, in order, and how surely it is one. */
type Change = { turns: Passage[]; sureness: number }

const TURNS_FOLLOWED = 10
/** What a tie gains from where a turn was said. */
const IN_THE_SAME_SESSION = 0.3
const FOR_RETHINKING = 0.3
const ON_THE_SAME_FILE = 0.3
/** What a change gains from how it is worded, as a factor. */
const FOR_TAKING_BACK = 1.8
const FOR_DIRECTING = 1.25
/** A turn that takes something back need only hint at what. */
const HINTED = 0.6 * TIED
/** An assistant says much, so a value alone may be chance. */
const PLAINLY_TIED = 1.3 * TIED
/** A change that is this much less sure than the best is likely about something else. */
const LEAST_SHARE = 0.45

/** Returns the turns that change what was said on a subject, looking at and around those of the pool. */
export function changesTo(
  dialogue: Dialogue,
  said: Passage,
  subject: Subject,
  pool: readonly Passage[],
): Passage[] {
  const isLater = (turn: Passage): boolean => inOrder(turn, said) > 0
  const changes = pool
    .filter(
      (turn) =>
        isLater(turn) && turn.part !== 'error' && turn.part !== 'todos' && turn.origin !== said.origin,
    )
    .map((turn) => ({ turn, tie: tieTo(subject, turn.text) + nearness(said, turn) }))
    .filter(({ tie }) => tie >= HINTED)
    .sort((a, b) => b.tie - a.tie || inOrder(b.turn, a.turn))
    .slice(0, TURNS_FOLLOWED)
    .flatMap(({ turn, tie }) => changesAt(dialogue, subject, turn, tie))
    .sort((a, b) => b.sureness - a.sureness)
  const [best] = changes
  if (!best) return []
  // The two surest, and the last word: a decision may be reversed twice.
  const likely = changes.filter(({ sureness }) => sureness >= best.sureness * LEAST_SHARE)
  const second = likely.find(
    ({ turns }) => !turns.some(({ seq }) => best.turns.some((turn) => turn.seq === seq)),
  )
  const last = likely.reduce((a, b) => (isAfter(b.turns, a.turns) ? b : a))
  return [best, second, last].flatMap((change) => change?.turns ?? []).filter(isLater)
}

/** Compares turns by when they were said. */
export function inOrder(a: Passage, b: Passage): number {
  return a.at - b.at || a.seq - b.seq
}

function nearness(said: Passage, turn: Passage): number {
  const inSession =
    turn.ref === said.ref ? IN_THE_SAME_SESSION + (rethinks(turn.text) ? FOR_RETHINKING : 0) : 0
  return inSession + (turn.paths.some((path) => said.paths.includes(path)) ? ON_THE_SAME_FILE : 0)
}

/** The words that change a thing need not name it: the turn before or after may do that. */
function changesAt(dialogue: Dialogue, { asked }: Subject, turn: Passage, tie: number): Change[] {
  const isPerson = turn.author === 'person'
  const isPlain = tie >= PLAINLY_TIED || (tie >= TIED && countAsked(asked, turn.text) > 1)
  const request = isPerson ? turn : dialogue.request(turn)
  const exchange = request && !isPerson ? [request, turn] : [turn]
  if (request && isTakingBack(request) && (isPerson || isPlain))
    return [{ turns: exchange, sureness: tie * FOR_TAKING_BACK }, ...answeredAt(dialogue, turn, tie)]
  if (tie < TIED) return []
  const isNews = isPerson
    ? statesSomething(turn.text)
    : reportsChange(turn.text) || (isPlain && /\bnow\b/i.test(turn.text))
  const sureness = tie * (isPerson && directs(turn.text) ? FOR_DIRECTING : 1)
  return [...(isNews ? [{ turns: [turn], sureness }] : []), ...answeredAt(dialogue, turn, tie)]
}

/** The matter came up again, and the person objected, or was offered something else. */
function answeredAt(dialogue: Dialogue, turn: Passage, tie: number): Change[] {
  const reply = tie >= TIED ? dialogue.reply(turn) : undefined
  if (!reply) return []
  const said = dialogue.closing(turn) ?? turn
  const turns = isProposal(said) ? [said, reply] : objects(reply.text) ? [reply] : []
  return turns.length > 0 ? [{ turns, sureness: tie * FOR_DIRECTING }] : []
}

/** Returns whether the person takes something back in this turn. */
export function isTakingBack({ author, text }: Passage): boolean {
  return author === 'person' && reverses(text)
}

function isAfter(some: readonly Passage[], others: readonly Passage[]): boolean {
  return some.some((turn) => others.every((other) => inOrder(turn, other) > 0))
}
