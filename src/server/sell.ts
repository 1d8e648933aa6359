import { encodePaymentRequiredHeader, encodePaymentResponseHeader } from '@x402/core/http'
import { Hono, type Context as HttpContext } from 'hono'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type { Context } from '../access/context'
import { type OpenShopParameters, openShop, type Shop, type Sold } from '../actions/selling/open-shop'
import { AgainRequest, HEADERS, PATHS, SearchRequest } from '../market/protocol'
import { Refusal, type RefusalCode } from '../market/refusal'
import { httpTransport } from '../remote/transports/http'
import type { Listening, ListenOptions } from '../remote/transports/transport'
import { createDrain, type Drain } from './drain'
import { checkOrigin, limitRate, limitSize, type NodeEnv, refuse } from './guards'
import { jsonBody } from './json-body'
import { outwardError } from './outward-error'
import { parseRate, rateLimit } from './rate-limit'

export type SellOptions = OpenShopParameters &
  Partial<ListenOptions> & {
    /** Requests a minute from each IP address. */
    rate?: number
  }

export type Selling = Listening & Shop['summary']

const DEFAULT_PORT = 5402

/** Any other refusal is a 402, which tells an x402 client to pay anew. After these that could mean paying twice. */
const STATUSES: Partial<Record<RefusalCode, ContentfulStatusCode>> = {
  bad_signature: 401,
  unknown_sale: 404,
  payment_unsettled: 503,
}

/** Starts selling answers from these folders over x402, and returns the terms and how to stop. */
export async function sell(context: Context, options: SellOptions): Promise<Selling> {
  const rate = parseRate(options.rate)
  const shop = await openShop(context, options)
  const drain = createDrain()
  const listening = await httpTransport
    .listen(
      { ...options, port: options.port ?? DEFAULT_PORT },
      (origins) => routes(context, shop, drain, origins, rate).fetch,
    )
    .catch(async (error: unknown) => {
      await shop.close()
      throw error
    })
  // A payment that is settling cannot be called back, so its answer goes out before the connections close.
  const close = (): Promise<void> => drain.finish().then(listening.close).then(shop.close)
  return { ...listening, ...shop.summary, close }
}

function routes(context: Context, shop: Shop, drain: Drain, origins: string[], rate: number): Hono<NodeEnv> {
  const resource = {
    url: origins[0] + PATHS.search,
    description: shop.description,
    mimeType: 'application/json',
  }
  const offer = { x402Version: 2, resource, accepts: [shop.terms] }
  const app = new Hono<NodeEnv>()

  app.onError((thrown, http) => {
    if (!(thrown instanceof Refusal)) {
      const { code, message } = outwardError(context, thrown)
      return refuse(http, code === 'empty' || code === 'too_large' ? 400 : 503, code, message)
    }
    const { code, message, hint } = thrown
    const status = STATUSES[code] ?? 402
    if (status === 402) http.header(HEADERS.terms, encodePaymentRequiredHeader({ ...offer, error: code }))
    return refuse(http, status, code, `${message} ${hint}`)
  })
  app.notFound((http) => refuse(http, 404, 'not_found', `POST {"query": "…"} to ${PATHS.search}.`))
  app.use(limitRate(rateLimit(rate, context.machine.now)), checkOrigin(origins), limitSize())

  app.get('/', (http) => http.json(offer))
  app.post(PATHS.search, async (http) => {
    const payment = http.req.header(HEADERS.payment)
    if (payment === undefined) {
      await shop.requireOpen()
      throw new Refusal('payment_required')
    }
    const request = SearchRequest.safeParse(await jsonBody(http)).data
    if (!request)
      return refuse(http, 400, 'bad_request', 'The body must be {"query": "…"}. Nothing was charged.')
    return respond(http, drain, () => shop.sell(request.query, payment))
  })
  app.post(PATHS.again, async (http) => {
    const request = AgainRequest.safeParse(await jsonBody(http)).data
    if (!request)
      return refuse(
        http,
        400,
        'bad_request',
        'The body must have query, payer, nonce, issuedAt and signature.',
      )
    return respond(http, drain, () => shop.sellAgain(request))
  })
  return app
}

async function respond(
  http: HttpContext<NodeEnv>,
  drain: Drain,
  sale: () => Promise<Sold>,
): Promise<Response> {
  if (!drain.admit(http.env.outgoing))
    return refuse(http, 503, 'closing', 'The seller is stopping. This request charged nothing.')
  const { reply, receipt } = await sale()
  return http.json(reply, 200, {
    [HEADERS.receipt]: encodePaymentResponseHeader(receipt),
    'cache-control': 'no-store',
  })
}
