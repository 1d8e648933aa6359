import { errorCode, messageOf } from '../errors'
import type { Answer, Reply } from '../reply'
import { fuse } from '../search/fuse'
import type { RoutedFile } from '../search/route'

type Routed = Reply & { files?: RoutedFile[] }

/** Returns whether an owner runs version 0.1.0, which refuses `also` before it asks the chain. */
export function refusesWordings(error: unknown): boolean {
  return errorCode(error) === 'owner_refused' && messageOf(error).includes('there is no argument `also`')
}

/** Returns as one reply what such an owner said to a question, and then to each other wording. */
export function fuseReplies([own, ...others]: readonly [Routed, ...Routed[]], limit?: number): Routed {
  const replies = [own, ...others]
  const receipts = replies.flatMap((reply) => reply.receipts ?? [])
  const answered = replies.filter(({ status }) => status === 'answered')
  const [first] = answered
  // One wording of several may hit on something by chance.
  if (!first || (first !== own && answered.length * 2 < replies.length)) return { ...own, receipts }
  const count = limit ?? Math.max(...answered.map(({ answers }) => answers.length))
  const keyOf = ({ id, paths }: Answer): string => (first.files ? paths.join() : id)
  const answers = fuse(
    answered.map((reply) => reply.answers),
    keyOf,
  ).slice(0, count)
  const named = answered.flatMap((reply) => reply.files ?? [])
  const files = answers.flatMap(({ paths }) => named.find(({ path }) => path === paths[0]) ?? [])
  return { ...first, answers, ...(first.files && { files }), receipts }
}
