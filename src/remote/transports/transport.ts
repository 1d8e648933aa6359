import type { getRequestListener } from '@hono/node-server'

/** A way for two machines to carry HTTP to each other. Every implementation passes test/remote/transports.test.ts. */
export type Transport = {
  /** Starts a server. `build` is given every origin that it answers to. */
  listen(options: ListenOptions, build: (origins: string[]) => Handler): Promise<Listening>
  /** As `fetch`, for a server that somebody else runs. It throws `unreachable`, and follows no redirect. */
  dial(url: string | URL, init?: RequestInit): Promise<Response>
}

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
