/** The part of hyperdht that knos uses. It ships no types. */
declare module 'hyperdht' {
  export type KeyPair = { publicKey: Buffer; secretKey: Buffer }

  /** A streamx duplex, encrypted with Noise. */
  export type SecretStream = {
    on(event: 'data', listener: (chunk: Buffer) => void): SecretStream
    on(event: 'error', listener: (error: Error) => void): SecretStream
    on(event: 'end' | 'close' | 'drain', listener: () => void): SecretStream
    write(chunk: Buffer): boolean
    /** Settles once the other side has all that was written. */
    flush(): Promise<boolean>
    end(): void
    pause(): void
    resume(): void
    destroy(): void
  }

  export default class HyperDHT {
    /** With no `bootstrap`, it dials the public DHT at once. */
    constructor(options: {
      bootstrap: string[] | undefined
      ephemeral: boolean
      host?: string
      port?: number
    })
    static keyPair(seed: Buffer): KeyPair
    fullyBootstrapped(): Promise<void>
    /** The nodes that have answered. */
    toArray(): { host: string; port: number }[]
    connect(publicKey: Buffer): SecretStream
    createServer(onConnection: (stream: SecretStream) => void): { listen(keyPair: KeyPair): Promise<unknown> }
    destroy(): Promise<void>
  }
}
