import type { Passage } from '../../store/memory/passage'
import { addsWork, objects, onlyAgrees, proposes } from './cues'
import type { Dialogue } from './dialogue'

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
  if (!isProposal(turn) && !leadsToOne && !objects(reply.text) && !onlyAgrees(reply.text)) return []

  const replies = [reply]
  for (let last = reply; replies.length <= MOST_OBJECTIONS; ) {
    const next = dialogue.reply(last)
    // A reply that settles nothing, such as "why?" or a bare "no", gets a second proposal.
    if (!next || !(objects(next.text) || isPutAgain(dialogue, last))) break
    const again = dialogue.closing(last)
    replies.push(...(again && isProposal(again) ? [again] : []), next)
    last = next
  }
  return leadsToOne ? [closing, ...replies] : replies
}

/** Returns whether the assistant puts something to the person in this turn. */
export function isProposal({ author, part, text }: Passage): boolean {
  return author !== 'person' && (part === 'plan' || (part === null && proposes(text)))
}

function isPutAgain(dialogue: Dialogue, reply: Passage): boolean {
  const closing = dialogue.closing(reply)
  return (
    reply.text.trimEnd().endsWith('?') ||
    (objects(reply.text) && closing !== undefined && isProposal(closing))
  )
}

/** The first words after a failure tend to give its cause, and the last what was done about it. */
function afterFailure(dialogue: Dialogue, failure: Passage): Passage[] {
  const said = [dialogue.next(failure) ?? dialogue.reply(failure), dialogue.closing(failure)]
  return said.filter((turn) => turn !== undefined)
}
