import { readdirSync, readFileSync } from 'node:fs'
import { Hono, type MiddlewareHandler } from 'hono'
import { secureHeaders } from 'hono/secure-headers'
import { timingSafeEqual } from 'hono/utils/buffer'
import { getMimeType } from 'hono/utils/mime'
import type { Context } from '../access/context'
import { assetPath } from '../assets'
import { checkOrigin, limitSize, refuse } from '../server/guards'
import { jsonBody } from '../server/json-body'
import { keepTeamsCurrent } from './keep-teams-current'
import type { Operation } from './operation'
import { OPERATIONS } from './operations'
import { refusalsAsPages } from './refusal-page'
import { inRepo } from './repos'
import { errorLine, streamOf } from './respond'

export type ViewAppOptions = {
  origins: readonly string[]
  /** The first part of every path. A cookie would also be sent to every other port of this machine. */
  token: string
  /** Leads to the token, once. */
  ticket: string
}

/** Room for the longest fact in any script, with its paths. */
const MAX_REQUEST_BYTES = 512 * 1024

const SELF = ["'self'"]
const NONE = ["'none'"]
const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    // The browser itself then refuses to turn any string into markup.
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
  // Under `no-referrer` some browsers send "Origin: null" with the page's own requests.
  referrerPolicy: 'same-origin',
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
})

/** Returns the viewer's routes: the page's files, and one for each operation. */
export function createViewApp(context: Context, { origins, token, ticket }: ViewAppOptions): Hono {
  const app = new Hono()
  app.use(HEADERS, noStore, refusalsAsPages, checkOrigin(origins), checkToken(token, ticket))
  app.get(`/${token}`, (http) => http.redirect(`/${token}/`))

  for (const name of readdirSync(assetPath('view'))) {
    const body = new Uint8Array(readFileSync(assetPath('view', name)))
    app.get(`/${token}/${name === 'index.html' ? '' : name}`, (http) =>
      http.body(body, 200, { 'content-type': getMimeType(name) ?? 'application/octet-stream' }),
    )
  }

  const inTouch = keepTeamsCurrent(context)
  for (const [name, { prepare }] of Object.entries<Operation>(OPERATIONS))
    app.post(`/${token}/api/${name}`, requireOrigin, limitSize(MAX_REQUEST_BYTES), async (http) => {
      const run = inTouch(name, prepare((await jsonBody(http)) as never))
      const chosen = inRepo(context, http.req.query('repo'))
      return http.body(streamOf(chosen, run), 200, { 'content-type': 'application/jsonl' })
    })

  return app
    .notFound((http) => refuse(http, 404, 'not_found', 'The viewer has no such page.'))
    .onError((error, http) => http.json(errorLine(error), 400))
}

function checkToken(token: string, ticket: string): MiddlewareHandler {
  let isSpent = false
  return async (http, next) => {
    const given = http.req.path.split('/')[1] ?? ''
    if (await timingSafeEqual(given, token)) return next()
    if (!(await timingSafeEqual(given, ticket)) || isSpent)
      return refuse(
        http,
        401,
        'no_token',
        'This link is not from the running viewer. Open the one that `knos view` printed, which is new at each launch.',
      )
    isSpent = true
    return http.redirect(`/${token}/`)
  }
}

/** `checkOrigin` lets a request with no Origin pass, as a navigation has none. An operation must name one. */
const requireOrigin: MiddlewareHandler = async (http, next) =>
  http.req.header('origin')
    ? next()
    : refuse(http, 403, 'wrong_origin', 'An operation needs an Origin header.')

const noStore: MiddlewareHandler = (http, next) => {
  http.header('cache-control', 'no-store')
  return next()
}
