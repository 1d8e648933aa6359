import type { Answer, Reply } from '../reply'
import { citation, leadIn } from '../text/citation'
import { describeHeld, heldLine } from '../text/claim-notes'
import { evidenceLine, factWarnings } from '../text/fact-notes'
import { type NotedResult, QUOTED } from './tool'

/** Returns a reply as a tool's result, with its answers written as `shown` if not in full. */
export function replyResult(reply: Reply, shown: string[] = reply.answers.map(renderAnswer)): NotedResult {
  const { status, answers, held, message, behind, next } = reply
  const quotes = status === 'answered' || answers.length > 0 || held.length > 0
  return {
    text: [...shown, message].filter(Boolean).join('\n\n'),
    data: reply,
    notes: [
      // The message of a teammate's answer says so already.
      quotes && !message?.startsWith('Quoted from') && QUOTED,
      status !== 'withheld' && held.length > 0 && `${describeHeld(held)} Do not edit what it covers.`,
      next && `More: read ${next}`,
      behind && 'The memory is still catching up with the repo; ask again for the newest.',
    ],
  }
}

/** Returns the result with advice to reword, if it found little and no other wording was sent. */
export function suggestWordings(
  result: NotedResult,
  { status, weak }: Reply,
  also: string[] = [],
): NotedResult {
  if (also.length > 0 || !(weak || status === 'nothing')) return result
  return {
    ...result,
    notes: [...(result.notes ?? []), 'Memory may have it in other words: try again with `also`.'],
  }
}

export function renderAnswer(answer: Answer): string {
  const { before = [], after = [], linked } = answer
  return [
    ...before.filter(({ bearing }) => !bearing).map((other) => `Before it: ${quote(other)}`),
    answer.bearing ? introduced(answer) : quote(answer),
    ...evidenceLine(answer),
    ...factWarnings(answer),
    ...heldLine(answer),
    ...(linked ? [`Linked: ${quote(linked)}`] : []),
    ...[...after, ...before.filter(({ bearing }) => bearing)].map(introduced),
  ].join('\n')
}

function introduced(answer: Answer): string {
  return `${leadIn(answer)}: ${quote(answer)}`
}

function quote(answer: Answer): string {
  const { id, text, source, paths } = answer
  const named = source.kind === 'file' || source.kind === 'symbol' ? [] : paths.slice(0, 3)
  return `[${[citation(answer), ...named, `id ${id}`].join(' | ')}]\n${text}`
}
