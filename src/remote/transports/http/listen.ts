import { readFileSync } from 'node:fs'
import { createServer, type Server } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { errorCode, KnosError } from '../../../errors'
import { isLoopback } from '../../../text/loopback'
import { parseOrigin, plainHttp } from '../../../text/origin'
import { checkPort, MAX_CONNECTIONS, TIMEOUTS } from '../listening'
import type { Handler, Listening, ListenOptions } from '../transport'

/** Starts a server, on loopback unless told otherwise. `build` is given every origin that it answers to. */
export async function listen(
  options: ListenOptions,
  build: (origins: string[]) => Handler,
): Promise<Listening> {
  const { port, host = '127.0.0.1', insecureHttp, tlsCert, tlsKey } = options
  const tls = tlsCert !== undefined || tlsKey !== undefined
  const publicUrl = options.publicUrl === undefined ? undefined : parseOrigin(options.publicUrl, options)
  const everywhere = ['0.0.0.0', '::'].includes(host)
  checkPort(port)
  if (!tls && !isLoopback(host) && !insecureHttp) throw plainHttp(host)
  if (everywhere && !publicUrl)
    throw new KnosError('bad_url', `Listening on ${host} does not say which name others will dial.`, {
      hint: 'Add --public-url with that URL.',
    })

  const server = tls ? tlsServer(options) : createServer(TIMEOUTS)
  server.maxConnections = MAX_CONNECTIONS
  await new Promise<void>((resolve, reject) =>
    server.once('error', reject).listen(port, host, resolve),
  ).catch((cause: unknown) => {
    throw new KnosError('cannot_listen', `knos cannot listen on ${host}:${port} (${errorCode(cause)}).`, {
      hint: 'Choose another --port or --host, or stop whatever is using it.',
      cause,
    })
  })

  const bound = (server.address() as AddressInfo).port
  const originOf = (name: string): string =>
    new URL(`${tls ? 'https' : 'http'}://${name.includes(':') ? `[${name}]` : name}:${bound}`).origin
  const url = originOf(everywhere ? '127.0.0.1' : host)
  const aliases = everywhere || isLoopback(host) ? ['127.0.0.1', 'localhost', '::1'].map(originOf) : []
  const handler = build([...new Set([publicUrl ?? url, url, ...aliases])])
  server.on('request', getRequestListener(handler, { overrideGlobalObjects: false }))

  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve()).closeAllConnections()
    })
  return { url, publicUrl: publicUrl ?? url, close }
}

function tlsServer({ tlsCert = '', tlsKey = '' }: ListenOptions): Server {
  try {
    return createTlsServer({ ...TIMEOUTS, cert: readFileSync(tlsCert), key: readFileSync(tlsKey) })
  } catch (cause) {
    throw new KnosError(
      'bad_certificate',
      `The TLS certificate or its key cannot be used (${errorCode(cause)}).`,
      {
        hint: 'Give both --tls-cert and --tls-key, as PEM files that belong together.',
        cause,
      },
    )
  }
}
