import { Hono } from 'hono'
import type { z } from 'zod'
import type { Teammate } from '../access/caller'
import type { Context } from '../access/context'
import { about } from '../actions/about'
import { ask } from '../actions/ask'
import { route } from '../actions/route'
import { show } from '../actions/show'
import type { KnosError } from '../errors'
import { isDiskRefusal, toKnosError } from '../errors'
import { takeClaims } from '../hub/claims'
import { listTeamFacts } from '../hub/facts'
import type { Hub } from '../hub/hub'
import { hubOf } from '../hub/hub'
import { listItems } from '../hub/list-items'
import { readTrail } from '../hub/read-trail'
import { REFUSALS, refusal } from '../hub/refusal'
import { stateFor } from '../hub/state'
import { takeBatch } from '../hub/take-batch'
import { takeDocument } from '../hub/take-document'
import { takeNotice } from '../hub/take-notice'
import type { RequestOf, RouteName } from '../remote/hub/routes'
import { hubPath, ROUTES } from '../remote/hub/routes'
import { BAD_REQUEST } from '../remote/owner-refused'
import type { Reply } from '../reply'
import type { Signer } from '../sharing/own-wallet'
import { refuse } from './guards'
import { jsonBody } from './json-body'
import { outwardError } from './outward-error'
import type { TeammateEnv } from './teammate-env'
import { receipted } from './with-receipt'

type Handlers = {
  [Name in RouteName]: (hub: Hub, caller: Teammate, request: RequestOf<Name>) => Promise<object>
}

const STATUS: Readonly<Record<string, 400 | 403 | 404 | 409 | 413>> = {
  not_hub: 404,
  not_member: 403,
  not_writer: 403,
  wrong_limit: 403,
  out_of_step: 409,
  bad_slice: 400,
  too_large: 413,
}

/** Returns what a hub answers to a member who has signed in, for every team that this process hosts. */
export function hubRoutes(context: Context, signer: Signer): Hono<TeammateEnv> {
  const handlers: Handlers = {
    read: (hub, caller, request) => {
      const { only, repo } = request
      const team = { address: hub.team.address, only, marks: repo.marks }
      return receipted(
        signer,
        { ...context, caller: { ...caller, team, repo: repo.name } },
        request,
        (asking) => read(asking, request),
      )
    },
    state: (hub, caller, request) => stateFor(hub, { ...caller, only: request.only }, request),
    facts: (hub, caller, request) => listTeamFacts(hub, { ...caller, only: request.only }, request),
    claims: takeClaims,
    items: (hub, { address }, request) => listItems(hub, address, request),
    batch: (hub, { address }, request) => takeBatch(hub, address, request),
    document: (hub, { address }, request) => takeDocument(hub, address, request),
    notice: (hub, { address }, request) => takeNotice(hub, address, request),
    audit: (hub, { address }, request) => readTrail(hub, address, request),
  }

  const app = new Hono<TeammateEnv>()
  for (const route of Object.keys(ROUTES) as RouteName[])
    app.post(hubPath(':team', route), async (http) => {
      try {
        const hub = hubOf(context.machine, http.req.param('team') ?? '')
        const caller = http.get('teammate')
        if ((caller.onlyOn ?? hub.team.network.name) !== hub.team.network.name)
          throw refusal('not_member', 'You signed in on another network.')
        const { data } = (ROUTES[route].request as z.ZodType).safeParse(await jsonBody(http))
        if (!data) return refuse(http, 400, 'bad_arguments', 'The request is malformed, or past a limit.')
        return http.json(await handlers[route](hub, caller, data as never))
      } catch (thrown) {
        const { code, message } = outward(context, thrown)
        return refuse(http, STATUS[code] ?? (BAD_REQUEST.test(code) ? 400 : 503), code, message)
      }
    })
  return app
}

function read(
  context: Context,
  { tool, subject, also, limit, sources, path, since, asOf }: RequestOf<'read'>,
): Promise<Reply> {
  switch (tool) {
    case 'search':
      return ask(context, { question: subject, also, limit, sources, path, since, asOf })
    case 'read':
      return show(context, { ref: subject })
    case 'about':
      return about(context, { thing: subject })
    case 'route':
      return route(context, { goal: subject, also, limit })
  }
}

function outward(context: Context, thrown: unknown): KnosError {
  const error = toKnosError(thrown)
  if (REFUSALS.some((code) => code === error.code)) return error
  const safe = outwardError(context, error)
  return isDiskRefusal(error) ? refusal('hub_full', "The hub's disk is full.") : safe
}
