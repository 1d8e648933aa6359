import { claim } from '../../actions/claim'
import { type Body, outcome } from '../command'

export const body: Body<{ path?: string[]; renew?: boolean }> = async ({ context, args, options }) => {
  const result = await claim(context, { topic: args.join(' '), paths: options.path, renew: options.renew })
  const failed = result.status === 'held'
  const advice = failed
    ? '\nWait for it, release it with `knos done <topic>`, or extend your own with --renew.'
    : ''
  return outcome(result, ({ message }) => message + advice, failed)
}
