import type { Served } from '../support/loopback-server'
import { startLoopbackServer } from '../support/loopback-server'

/** `route` is the last part of the path, such as "batch". */
export type Passing = { route: string; request: string }
/** Answers a request itself, or passes it on. */
export type Meddler = (passing: Passing, forward: () => Promise<Served>) => Promise<Served>

/** Stands in front of whichever hub is at `to`, as its public URL, and records all that passes. */
export async function startWire() {
  const wire = {
    to: '',
    meddle: undefined as Meddler | undefined,
    seen: [] as (Passing & { reply: string })[],
  }
  const server = await startLoopbackServer(
    async ({ url = '', method, headers: { authorization } }, request) => {
      const forward = async (): Promise<Served> => {
        const headers = { 'content-type': 'application/json', ...(authorization && { authorization }) }
        try {
          const response = await fetch(wire.to + url, { method, headers, body: request || undefined })
          return { status: response.status, body: await response.json() }
        } catch {
          return { status: 502, body: {} }
        }
      }
      const passing = { route: url.split('/').at(-1) as string, request, reply: '' }
      wire.seen.push(passing)
      const served = await (wire.meddle ? wire.meddle(passing, forward) : forward())
      passing.reply = JSON.stringify(served)
      return served
    },
  )
  return Object.assign(wire, server)
}

export type Wire = Awaited<ReturnType<typeof startWire>>
