import { Agent } from 'node:http'
import type HyperDHT from 'hyperdht'
import { closingSignal } from '../../../closing'
import type { Machine } from '../../../machine'
import { MINUTE } from '../../../text/time'
import type { Site } from '../transport'
import { type Dht, dhtOf } from './choose-dht'
import { loadHyperDht, nodeOptions } from './node'
import { DhtSocket } from './socket'

/** A machine's node on the DHT, and its open streams: for questions, and for requests that wait. */
export type Line = { node: HyperDHT; agent: Agent; waiting: Agent }

type KeptLine = Line & { hold(): void; release(): void }

/** Punching a hole takes seconds, so a stream is kept for the next question. Once closing, only for the next step of this one. */
const KEEP_MS = { usually: 2 * MINUTE, closing: 250 }

const lines = new WeakMap<Machine, KeptLine>()

/** Runs `work` on the machine's line. A node holds the process open, so it is closed when idle. */
export async function withLine<Result>(site: Site, work: (line: Line) => Promise<Result>): Promise<Result> {
  const dht = dhtOf(site)
  const HyperDht = await loadHyperDht()
  const line = lines.get(site.machine) ?? openLine(site.machine, HyperDht, dht)
  line.hold()
  return work(line).finally(line.release)
}

function openLine(machine: Machine, HyperDht: typeof HyperDHT, dht: Dht): KeptLine {
  const node = new HyperDht(nodeOptions(dht))
  // One stream to each server: behind some NATs a second hole cannot be punched for 20 seconds.
  const agent = new Agent({ keepAlive: true, maxSockets: 1 })
  const waiting = new Agent({ keepAlive: true })
  for (const each of [agent, waiting])
    each.createConnection = ({ host }) => new DhtSocket(node.connect(Buffer.from(host ?? '', 'hex')))

  const closing = closingSignal(machine)
  let users = 0
  let timer: NodeJS.Timeout | undefined
  const closeIfIdle = (): void => {
    if (users > 0) return
    clearTimeout(timer)
    closing.removeEventListener('abort', closeIfIdle)
    lines.delete(machine)
    agent.destroy()
    waiting.destroy()
    node.destroy().catch(() => {})
  }
  closing.addEventListener('abort', closeIfIdle)

  const line: KeptLine = {
    node,
    agent,
    waiting,
    hold(): void {
      users++
    },
    release(): void {
      users--
      clearTimeout(timer)
      timer = setTimeout(closeIfIdle, closing.aborted ? KEEP_MS.closing : KEEP_MS.usually)
    },
  }
  lines.set(machine, line)
  return line
}
