import { type ServeOptions, serve } from '../../server/serve'
import { counted } from '../../text/phrases'
import { type Body, outcome } from '../command'
import { blocks, indent } from '../render/layout'
import { untilStopped } from '../until-stopped'

export const body: Body<ServeOptions> = async ({ context, options, report }) => {
  const { close, ...serving } = await serve(context, options)
  const stopped = untilStopped()
  report(
    outcome(serving, ({ url, repos, join }, style) =>
      blocks(
        `Answering teammates at ${url} until you press Ctrl-C. ${counted(repos, 'repo has', 'repos have')} shares.`,
        `They run:\n${indent(style.cyan(join))}`,
      ),
    ),
  )
  await stopped
  await close()
  return undefined
}
