import type { Answer, Reply } from '../../../src/reply'
import { heldLine } from '../../../src/text/claim-notes'
import { evidenceLine, factWarnings } from '../../../src/text/fact-notes'
import { call } from '../../api'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { section } from '../../parts/layout'
import { pathLinks } from '../../parts/paths'
import { empty, warning } from '../../parts/states'
import { toast } from '../../parts/toast'
import { linkTo } from '../../route'
import { inRepo } from '../../whereabouts'
import { codeLines } from './code'
import type { Match } from './highlight'
import { bearingOn, marks, repoOf } from './marks'
import { citation, fullText, isCode } from './passage'
import { replyNotes } from './results'

/** The search that an answer was chosen from, if any. `listed` is the answer as that gave it. */
export type Found = {
  listed: Answer | undefined
  among: readonly Answer[]
  match: Match
  from: string | undefined
}

const AN_ID = /\b([\da-f]{16})\b/

/** Returns an answer in full. A hub that was too slow for a question that did not name it is asked again by name. */
export async function fetchAnswer(ref: string, from: string | undefined): Promise<Reply> {
  const reply = await call('show', { ref, from })
  const [silent] = reply.unanswered ?? []
  return silent && !from && reply.answers.length === 0 ? call('show', { ref, from: silent }) : reply
}

/** Returns one answer in full among its surroundings, or the lines of a file. */
export function answerDetail(reply: Reply, found: Found, onChange: () => void): Child {
  const { answers, next, unanswered } = reply
  const { listed, among, match, from } = found
  const [shown = unanswered && listed, ...rest] = answers
  const silence = unanswered && h('div', { class: 'detail-head' }, replyNotes(reply))
  if (!shown)
    return silence ?? empty('search', 'No longer in memory', 'It was changed or archived. Search again.')

  // Only a search knows of disputes, claims and reverts, and its line number is the one that was clicked.
  const answer = { ...shown, ...listed }
  const { id, source, paths, linked } = answer
  const card = (title: string, other: Answer): Child =>
    section(
      title,
      undefined,
      h('div', { class: 'card padded' }, citation(other), marks(other), fullText(other, match)),
    )
  const bearing = listed ? bearingOn(listed) : []
  const squashed =
    source.kind === 'commit' ? shown.before?.filter((each) => each.source.ref !== source.ref) : []
  const around = (others: readonly Answer[] = []): Answer[] =>
    others.filter((each) => !squashed?.includes(each))
  const parts = [...around(shown.before), shown, ...around(shown.after), ...rest]
  return [
    silence,
    h(
      'header',
      { class: `detail-head ${isCode(answer) ? 'pinned' : ''}` },
      source.kind !== 'session' && citation(answer),
      h('div', { class: 'chips' }, marks(answer, among), pathLinks(paths, repoOf(answer))),
    ),
    isCode(answer)
      ? h('div', { class: 'passage card' }, codeLines(parts, match, listed))
      : h(
          'div',
          { class: `passage of-${source.kind}` },
          parts.map((part) => {
            // What follows a commit is the rest of it; what follows a turn is only near it.
            const isFound = part === shown || source.kind === 'commit' || rest.includes(part)
            const text = fullText(part, match, part === shown ? listed : undefined)
            return h(
              'div',
              { class: isFound ? 'found' : 'around' },
              source.kind === 'session' && citation(part),
              text,
            )
          }),
        ),
    next && h('a', { href: linkTo('search', { id: next, from }) }, 'Read on'),
    notes(answer),
    among
      .filter((other) => answer.disputedBy?.includes(other.id))
      .map((other) => card('The correction', other)),
    among.filter((other) => other.disputedBy?.includes(id)).map((other) => card('It corrects', other)),
    bearing.map(({ lead, other }) => card(lead, other)),
    linked &&
      card(linked.source.kind === 'commit' ? 'The commit that followed' : 'The session behind it', linked),
    squashed?.map((other) => card('Squashed into it', other)),
    rest.length === 0 &&
      h('footer', { class: 'actions' }, actions(answer, onChange), h('code', { class: 'id' }, id)),
  ]
}

/** Returns the lines that the command line prints under an answer, with each id as a link. */
function notes(answer: Answer): Child {
  const line = (text: string): Child =>
    h(
      'p',
      {},
      text
        .split(AN_ID)
        .map((part, index) => (index % 2 ? h('a', { href: linkTo('search', { id: part }) }, part) : part)),
    )
  const warnings = [...factWarnings(answer), ...heldLine(answer)]
  return [
    evidenceLine(answer).map((text) => h('div', { class: 'soft' }, line(text))),
    warnings.length > 0 && warning(warnings.map(line)),
  ]
}

function actions(answer: Answer, onChange: () => void): Child {
  const { id, source } = answer
  const repo = repoOf(answer)
  const archive = async (): Promise<void> => {
    await call('forget', { id }, { repo })
    toast('Archived. It is out of every answer.', () => call('restoreFact', { id }, { repo }).then(onChange))
    onChange()
  }
  return [
    source.kind === 'fact' &&
      h('a', { class: 'button', href: inRepo(repo, linkTo('facts', { id })) }, 'Open in Facts'),
    // Only its owner can archive a teammate's answer.
    !source.owner && button('Archive', archive),
  ]
}
