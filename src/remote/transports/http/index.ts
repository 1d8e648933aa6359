import type { Handler, Listening, ListenOptions, Transport } from '../transport'
import { dial } from './dial'

/** TCP, with or without TLS. It needs no `Site`. A client has no use for the server's code, so that loads on demand. */
export const httpTransport = {
  listen: async (options: ListenOptions, build: (origins: string[]) => Handler): Promise<Listening> =>
    (await import('./listen')).listen(options, build),
  dial,
} satisfies Transport
