import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

export type Served = { status?: number; headers?: Record<string, string>; body?: unknown } | 'hang up'

/** Starts a JSON server on a free loopback port, as a double of some service. */
export async function startLoopbackServer(
  answer: (request: IncomingMessage, body: string) => Served | Promise<Served>,
) {
  const server = createServer(async (request, response) => {
    const served = await text(request)
      .then((body) => answer(request, body))
      .catch((error): Served => ({ status: 500, body: String(error) }))
    if (served === 'hang up') return request.socket.destroy()
    response.writeHead(served.status ?? 200, { 'content-type': 'application/json', ...served.headers })
    response.end(JSON.stringify(served.body))
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const stop = () => {
    server.close()
    server.closeAllConnections()
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, stop }
}
