import { checkoutOf } from '../../src/access/admit'
import type { Context } from '../../src/access/context'
import { ask } from '../../src/actions/ask'
import { type RememberParameters, remember } from '../../src/actions/remember'
import { answerWithin } from '../../src/memories/answer-within'
import { replyWith } from '../../src/reply'
import { searchAnswers } from '../../src/search/search'

export const QUEUE = `import { connect } from './db'

export function retryDelay(attempt: number) {
  return attempt * 1000
}

export function drain() {
  return connect()
}
`

export const FILES = {
  'src/queue.ts': QUEUE,
  'src/db.ts': 'export function connect() {}\n',
  'docs/plan.md': '# Plan\n',
}

/** Remembers a fact, and returns the reply. */
export const note = (context: Context, fact: string, more: Partial<RememberParameters> = {}) =>
  remember(context, { fact, ...more })

/** The facts that answer a question. */
export async function factsFor(context: Context, question: string, asOf?: string) {
  return (await ask(context, { question, sources: ['fact'], limit: 20, asOf })).answers
}

export const grantOf = (folder: string) => [
  { folder, branch: 'main', commits: 'related' as const, sessions: false },
]

/** The facts that a teammate with this folder gets. */
export async function sharedFacts(context: Context, folder: string, question: string) {
  const search = { question, limit: 20, now: Date.now(), filter: { kinds: ['fact' as const] } }
  const reply = await answerWithin(context, checkoutOf(context), grantOf(folder), {
    tool: 'search',
    subject: question,
    answer: ({ scope }) => replyWith(searchAnswers([scope], search), ''),
  })
  return reply.answers
}
