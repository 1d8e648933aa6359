import { Hono } from 'hono'
import type { Context } from '../../access/context'
import { errorCode } from '../../errors'
import { REFUSALS } from '../../hub/refusal'
import type { Tool } from '../../mcp/tool'
import { READING_TOOLS } from '../../mcp/tools'
import { resourceAt, teamMcpPath } from '../../remote/authenticators/oauth/resources'
import { PATHS } from '../../remote/protocol'
import { answerReader } from '../answer-reader'
import { outwardError } from '../outward-error'
import type { TeammateEnv } from '../teammate-env'

/** With no receipt: only a knos could check one, and to a model it is noise. */
const TOOLS = READING_TOOLS.map(
  (tool): Tool => ({
    ...tool,
    call: (context, input) =>
      tool.call(context, input).catch((error: unknown) => {
        throw REFUSALS.some((code) => code === errorCode(error)) ? error : outwardError(context, error)
      }),
  }),
)

/** Returns the resources that OAuth tokens open: the reading tools, on the owner's shares or on one team's. */
export function clientRoutes(context: Context, issuer: string): Hono<TeammateEnv> {
  return new Hono<TeammateEnv>().on('ALL', [PATHS.mcp, teamMcpPath(':team')], (http, next) => {
    const teammate = http.get('teammate')
    const resource = resourceAt(issuer, new URL(http.req.url).pathname)
    if (!teammate.client || !resource) return next()
    const team = resource.team && { address: resource.team, only: http.get('proven')?.only }
    return answerReader(http, context, { ...teammate, ...(team && { team }) }, TOOLS)
  })
}
