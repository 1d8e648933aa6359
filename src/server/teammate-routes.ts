import { Hono, type Context as HttpContext } from 'hono'
import type { Admitted } from '../access/admit'
import type { Teammate } from '../access/caller'
import { isKnownToAHub } from '../hub/hub'
import { READING_TOOLS } from '../mcp/tools'
import type { Authenticator } from '../remote/authenticators/authenticator'
import { HUB_LIMITS } from '../remote/hub/limits'
import { HEALTH_PATH } from '../remote/hub/routes'
import { PATHS } from '../remote/protocol'
import type { Signer } from '../sharing/own-wallet'
import { checkoutsSharedWith, foldersSharedWith } from '../sharing/shared-with'
import { answerReader } from './answer-reader'
import { checkOrigin, ipOf, limitRate, limitSize, refuse } from './guards'
import { hubRoutes } from './hub-routes'
import { outwardError } from './outward-error'
import { rateLimit } from './rate-limit'
import type { TeammateEnv } from './teammate-env'
import { withReceipt } from './with-receipt'

export type TeammateRoutesOptions = {
  signer: Signer
  authenticators: readonly Authenticator[]
  /** More routes that need a proven address. They are tried first. */
  more?: Hono<TeammateEnv> | undefined
  origins: string[]
  /** Requests a minute for each signed-in address. */
  rate: number
}

/** Behind a tunnel every teammate has the same IP address, so one gets the rate of several callers. */
const CALLERS_PER_IP = 4

/** Returns what `serve` answers, over whichever transport. */
export function teammateRoutes(
  context: Admitted<'owner'>,
  { signer, authenticators, more, origins, rate }: TeammateRoutesOptions,
): Hono<TeammateEnv> {
  const { now } = context.machine
  const tools = READING_TOOLS.map((tool) => withReceipt(tool, signer))
  const app = new Hono<TeammateEnv>()
  app.onError((thrown, http) => {
    const { code, message } = outwardError(context, thrown)
    return refuse(http, code === 'sign_in_refused' ? 401 : 503, code, message)
  })
  app.use(async (http, next) => {
    const proofs = await Promise.all(authenticators.map((each) => each.authenticate(http.req.raw)))
    http.set('proven', proofs.find(Boolean))
    return next()
  })
  // With no IP address to go by, keys and wallets are free. So all share one allowance but those who were given a share.
  const readers = new Set<string>()
  const sourceOf = (http: HttpContext<TeammateEnv>): string => {
    const address = http.get('proven')?.address ?? ''
    // A whole team may be behind one address, so each member has an allowance of their own.
    if (isKnownToAHub(context.machine, address)) return address
    return ipOf(http) ?? (readers.has(address) ? address : '')
  }
  app.use(limitRate(rateLimit(rate * CALLERS_PER_IP, now), sourceOf), checkOrigin(origins))
  const [small, large] = [limitSize(), limitSize(HUB_LIMITS.batchBytes)]
  app.use((http, next) => {
    const { address = '', client } = http.get('proven') ?? {}
    const maySendSlices =
      !client && isKnownToAHub(context.machine, address) && http.req.path.startsWith('/teams/')
    return (maySendSlices ? large : small)(http, next)
  })
  app.get(HEALTH_PATH, (http) => http.json({ ok: true }))
  for (const { routes } of authenticators) {
    const strangersLimit = limitRate<TeammateEnv>(rateLimit(rate, now))
    for (const { method, path, respond } of routes)
      app.on(method, path, strangersLimit, (http) => respond(http.req.raw))
  }

  // Every route below this needs a proven address.
  app.use(async (http, next) => {
    const proven = http.get('proven')
    if (!proven) {
      const challenge = authenticators.map((each) => each.challenge?.(http.req.raw)).find(Boolean)
      http.header('www-authenticate', challenge ?? 'Bearer')
      return refuse(http, 401, 'not_signed_in', authenticators.map(({ advice }) => advice).join(' '))
    }
    const { address, onlyOn, client } = proven
    const teammate: Teammate = { kind: 'teammate', address, onlyOn, client, owner: signer.address }
    http.set('teammate', teammate)
    if (sourceOf(http) === '' && (await checkoutsSharedWith(context, teammate)).length > 0)
      readers.add(address)
    return next()
  })
  app.use(limitRate<TeammateEnv>(rateLimit(rate, now), (http) => http.get('teammate').address))
  if (more) app.route('/', more)
  app.route('/', hubRoutes({ ...context, onProgress: () => {} }, signer))
  app.get(PATHS.shares, async (http) => http.json(await foldersSharedWith(context, http.get('teammate'))))
  app.all(PATHS.mcp, (http) => answerReader(http, context, http.get('teammate'), tools))
  return app
}
