import { type ServeOptions, serve } from '../../server/serve'
import { counted } from '../../text/phrases'
import { type Body, outcome } from '../command'
import { blocks, indent, lines, table } from '../render/layout'
import { untilStopped } from '../until-stopped'

export const body: Body<ServeOptions> = async ({ context, options, report }) => {
  const { close, ...serving } = await serve(context, options)
  const stopped = untilStopped()
  report(
    outcome(serving, ({ url, repos, join, teams, connectors = [] }, style) =>
      blocks(
        `Answering teammates at ${url} until you press Ctrl-C. ${counted(repos, 'repo has', 'repos have')} shares.`,
        lines(
          ...teams.map(
            (team) =>
              `This is the hub of ${style.bold(team.team)}, at ${team.url}. It holds ${counted(team.slices, 'slice')}.`,
          ),
        ),
        `${teams.length > 0 ? 'Members find it on the chain. Somebody with a share of their own runs' : 'They run'}:\n${indent(style.cyan(join))}`,
        connectors.length > 0 &&
          `A browser agent connects to:\n${indent(table(connectors.map(({ team, url }) => [style.cyan(url), team ? `for ${team}` : 'for what you share yourself'])))}`,
      ),
    ),
  )
  await stopped
  await close()
  return undefined
}
