import { KnosError } from '../../errors'
import { findInviteCodes, hasCodePrefix } from '../../text/invite-frame'
import type { Body } from '../command'

/** Longer than any host's name that is typed with no dot, and shorter than what is left of most cut codes. */
const CODE_LIKE_LENGTH = 64

/** `join` takes an owner's URL or an invite code. What may be a code never goes where it could be repeated. */
export const body: Body<{ owner?: string; name?: string }> = async (invocation) => {
  const { args, options } = invocation
  const typed = args.join(' ')
  const isUrl = /[:/.]/.test(typed) || (options.owner !== undefined && typed.length < CODE_LIKE_LENGTH)
  if (!isUrl || hasCodePrefix(typed) || findInviteCodes(typed).length > 0) {
    if (options.owner === undefined) return (await import('./team/join')).body(invocation)
    throw new KnosError('usage', 'An invite code names its own team.', { hint: 'Leave out --owner.' })
  }
  const [url = '', extra] = args
  if (options.owner !== undefined && extra === undefined)
    return (await import('./join')).body({
      ...invocation,
      options: { ...options, url, owner: options.owner },
    })
  throw new KnosError('usage', extra ? 'Give one URL.' : "Required option '--owner <who>' not specified.", {
    hint: 'Usage: knos join <url> --owner <who>, or knos join <code>.',
  })
}
