import { done } from '../../actions/done'
import { type Body, outcome } from '../command'
import { lines } from '../render/layout'

export const body: Body<{ note?: string }> = async ({ context, args, options: { note } }) =>
  outcome(
    await done(context, { topic: args.length > 0 ? args.join(' ') : undefined, note }),
    ({ released, noteId }) => {
      const none =
        args.length > 0
          ? 'No such claim is held. `knos status` lists the live ones.'
          : !noteId && 'Nobody holds any work.'
      return lines(
        ...released.map(({ topic, by }) => `Released "${topic}", held by ${by}.`),
        released.length === 0 && none,
        noteId && `Left the note ${noteId} for whoever comes next.`,
      )
    },
  )
