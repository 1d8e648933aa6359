import type { LocalCaller } from '../access/caller'
import { authorOf } from '../access/caller'
import { localScope } from '../access/scopes'
import { draftFact } from '../facts/draft-fact'
import type { Checkout } from '../project/project'
import { currentBranch } from '../repo/status'
import { archivePassage } from '../store/memory/archive'
import type { Claim } from '../store/memory/claims'
import { addFact } from '../store/memory/facts'
import { keyedId } from '../store/memory/ids'
import { markAsNote, notesOn } from '../store/memory/notes'
import type { Writer } from '../store/memory/write-passages'
import { appendToJournal } from '../store/memory/write-passages'
import { HOUR } from '../text/time'

export type Note = {
  text: string

  /** The work that it is about. It rests on those paths, so it is private if any of them is. */
  claims: readonly Claim[]
}

/** Agents that work side by side each leave a note, so a new one replaces only those older than this. */
const SIDE_BY_SIDE = 12 * HOUR

/** Returns the write that leaves a note, and gives its id. A note is a `state` fact that is never shared. */
export async function prepareNote(
  checkout: Checkout,
  caller: LocalCaller,
  { text, claims }: Note,
): Promise<(writer: Writer) => string> {
  const at = checkout.machine.now()
  const author = authorOf(caller)
  const branch = await currentBranch(checkout.repo)
  const paths = claims.flatMap((claim) => claim.paths)
  const draft = await draftFact(checkout.store, { text, kind: 'state', paths, at })
  // With an id of its own and no topics, it neither replaces a fact nor is taken for one.
  const id = keyedId(checkout.store, 'note', draft.id, branch ?? '', String(at))
  return (writer) => {
    const { store } = writer
    const replaced = notesOn(localScope(checkout, caller.kind), branch).filter(
      (note) => note.id !== id && (note.author === author || note.at < at - SIDE_BY_SIDE),
    )
    const seq = addFact(writer, { ...draft, id, topics: [], stances: [] })
    markAsNote(store, seq, branch)
    for (const note of replaced) archivePassage(store, note.id, { at, author, successor: seq })
    appendToJournal(store, { kind: 'fact', passage: seq, at, author, text })
    return id
  }
}
