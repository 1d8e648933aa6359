import { createServer } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { revealKey } from '../../../chain/wallet/wallet'
import { KnosError } from '../../../errors'
import { MINUTE } from '../../../text/time'
import { checkPort, MAX_CONNECTIONS, TIMEOUTS } from '../listening'
import type { Handler, Listening, ListenOptions, Site } from '../transport'
import { dhtOf } from './choose-dht'
import { loadHyperDht, NO_DHT, nodeOptions } from './node'
import { DhtSocket } from './socket'

/** The keystore of the key in the URL. It is not the wallet's, since two machines may share a wallet. */
const KEY_NAME = 'p2p'
/** Longer than a dialler keeps an idle stream, so that it is the dialler who hangs up. */
const IDLE_MS = 3 * MINUTE

/** Announces this machine's key on the DHT, and answers whoever dials it. `port` is the UDP port to try first. */
export async function listen(
  { port, ...options }: ListenOptions,
  build: (origins: string[]) => Handler,
  site: Site,
): Promise<Listening> {
  checkPort(port)
  if (options.host ?? options.publicUrl ?? options.tlsCert ?? options.tlsKey)
    throw new KnosError('bad_option', '--p2p has its own address and encryption.', {
      hint: 'Leave out --host, --public-url, --tls-cert and --tls-key, or run a second `knos serve` with them.',
    })
  const dht = dhtOf(site)
  const HyperDht = await loadHyperDht()
  const keyPair = HyperDht.keyPair(Buffer.from(revealKey(site.machine, KEY_NAME).slice(2), 'hex'))
  const url = `knos://${keyPair.publicKey.toString('hex')}`

  const listener = getRequestListener(build([url]), { overrideGlobalObjects: false })
  const server = createServer({ ...TIMEOUTS, keepAliveTimeout: IDLE_MS }, listener)
  // It binds no port, and only this event starts the checks of its timeouts.
  server.emit('listening')
  const sockets = new Set<DhtSocket>()
  const node = new HyperDht({ ...nodeOptions(dht), port })
  const announced = node.createServer((stream) => {
    const socket = new DhtSocket(stream)
    if (sockets.size >= MAX_CONNECTIONS) return void socket.destroy()
    sockets.add(socket.once('close', () => sockets.delete(socket)))
    server.emit('connection', socket)
  })

  let closed: Promise<void> | undefined
  const close = (): Promise<void> => {
    server.close()
    for (const socket of sockets) socket.destroy()
    closed ??= node.destroy()
    return closed
  }
  try {
    await node.fullyBootstrapped()
    if (node.toArray().length === 0)
      throw new KnosError('cannot_listen', `knos cannot announce itself: ${NO_DHT.why}.`, NO_DHT)
    await announced.listen(keyPair)
    return { url, publicUrl: url, close }
  } catch (error) {
    await close()
    throw error
  }
}
