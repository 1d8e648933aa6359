import type { Passage } from '../../store/memory/passage'
import { addsWork, objects, proposes } from './cues'
import type { Dialogue } from './dialogue'
import { saysOnlyYes } from './exchange'

/** "No." may be followed by "Wait, not that either." */
const MOST_OBJECTIONS = 2

/** Returns how a turn was settled on the spot: the proposal that it led to, the person's reply, and further objections. */
export function repliesTo(dialogue: Dialogue, turn: Passage): Passage[] {
  if (turn.part === 'error') return afterFailure(dialogue, turn)
  const reply = dialogue.reply(turn)
  if (
    !reply ||
    (addsWork(reply.text) && turn.part !== 'plan' && !(dialogue.closing(turn) ?? turn).text.endsWith('?'))
  )
    return []
  const closing = dialogue.closing(turn)
  const leadsToOne = closing !== undefined && isProposal(closing)
  if (!isProposal(turn) && !leadsToOne && !saysOnlyYes(reply)) return []

  const replies = [reply]
  for (let last = reply; replies.length <= MOST_OBJECTIONS; ) {
    const [again, next] = [dialogue.closing(last), dialogue.reply(last)]
    // A reply that settles nothing, such as "why?" or a bare "no", gets a second proposal.
    if (!next || !(again ? isPutAgain(last, again) : objects(next.text))) break
    replies.push(...(again && isProposal(again) ? [again] : []), next)
    last = next
  }
  return leadsToOne ? [closing, ...replies] : replies
}

/** Returns whether the assistant puts something to the person in this turn. */
export function isProposal({ author, part, text }: Passage): boolean {
  return author !== 'person' && (part === 'plan' || (part === null && proposes(text)))
}

function isPutAgain({ text }: Passage, closing: Passage): boolean {
  return text.trimEnd().endsWith('?') || (objects(text) && isProposal(closing))
}

/** The first words after a failure tend to give its cause, and the last what was done about it. */
function afterFailure(dialogue: Dialogue, failure: Passage): Passage[] {
  const said = [dialogue.next(failure) ?? dialogue.reply(failure), dialogue.closing(failure)]
  return said.filter((turn) => turn !== undefined)
}
