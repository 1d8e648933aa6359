import { forget } from '../../actions/forget'
import { purge } from '../../actions/purge'
import { type Body, outcome } from '../command'
import { lines } from '../render/layout'

export const body: Body<{ purge?: boolean; reason?: string }> = async ({
  context,
  args: [id = ''],
  options,
}) => {
  if (!options.purge)
    return outcome(
      await forget(context, { id, reason: options.reason }),
      ({ id }) => `Archived ${id}. \`knos facts restore ${id}\` brings it back.`,
    )
  return outcome(await purge(context, { id }), ({ id, quotedIn }, { yellow }) =>
    lines(
      `Purged ${id}. knos will not read it in again; git and agent histories keep their own copies.`,
      quotedIn.length > 0 &&
        yellow(`Other passages still quote it: ${quotedIn.join(', ')}. Purge those too.`),
    ),
  )
}
