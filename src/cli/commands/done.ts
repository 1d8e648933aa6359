import { done } from '../../actions/done'
import { type Body, outcome } from '../command'

export const body: Body = async ({ context, args }) =>
  outcome(
    await done(context, { topic: args.length > 0 ? args.join(' ') : undefined }),
    ({ released }) =>
      released.map(({ topic, by }) => `Released "${topic}", held by ${by}.`).join('\n') ||
      (args.length > 0
        ? 'No such claim is held. `knos status` lists the live ones.'
        : 'Nobody holds any work.'),
  )
