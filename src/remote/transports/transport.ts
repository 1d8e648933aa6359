import type { getRequestListener } from '@hono/node-server'
import type { NetworkChoice } from '../../chain/network-choice'
import type { Machine } from '../../machine'

/** A way for two machines to carry HTTP to each other. Every implementation passes test/remote/transports.test.ts. */
export type Transport = {
  /** Starts a server. `build` is given every origin that it answers to. */
  listen(options: ListenOptions, build: (origins: string[]) => Handler, site: Site): Promise<Listening>
  /** As `fetch`, for a server that somebody else runs. It throws `unreachable`, and follows no redirect. */
  dial(url: string | URL, init: RequestInit, site: Site): Promise<Response>
}

/** This end: its machine, and the networks of the grants in question. They decide which DHT may be used. */
export type Site = {
  machine: Machine
  networks: readonly NetworkChoice[]
  /** The reply may be long in coming, so other requests must not queue behind it. */
  isWaiting?: boolean | undefined
}

/** `fetch`, by the right transport. */
export type Dial = (url: string | URL, init?: RequestInit) => Promise<Response>

export type Handler = Parameters<typeof getRequestListener>[0]

export type ListenOptions = {
  /** 0 takes any free port. */
  port: number
  host?: string
  /** Where others reach this server, if that is not where it listens. */
  publicUrl?: string
  /** PEM files. */
  tlsCert?: string
  tlsKey?: string
  insecureHttp?: boolean
}

export type Listening = {
  /** Where it listens. */
  url: string
  /** Where others should dial. */
  publicUrl: string
  close(): Promise<void>
}
