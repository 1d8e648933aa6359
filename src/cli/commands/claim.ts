import { claim } from '../../actions/claim'
import { type Body, outcome, refusal } from '../command'

export const body: Body<{ path?: string[]; renew?: boolean }> = async ({ context, args, options }) => {
  const result = await claim(context, { topic: args.join(' '), paths: options.path, renew: options.renew })
  if (result.status !== 'held') return outcome(result, ({ message }) => message)
  return refusal(result, {
    message: result.message,
    hint: result.held.some(({ elsewhere }) => elsewhere)
      ? 'Wait for it, or ask its holder to release it on their machine.'
      : 'Wait for it, release it with `knos done <topic>`, or extend your own with --renew.',
  })
}
