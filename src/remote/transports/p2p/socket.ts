import { Duplex } from 'node:stream'
import type { SecretStream } from 'hyperdht'

/** One write is one encrypted message, which has a largest size and is of no use until all of it has come. */
const MESSAGE_BYTES = 64 * 1024

type Done = (error?: Error | null) => void

/** A DHT stream as the socket that Node's `http` expects. It has no `remoteAddress`. */
export class DhtSocket extends Duplex {
  readonly #stream: SecretStream
  #drained: Done | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(stream: SecretStream) {
    super()
    this.#stream = stream
    stream
      .on('data', (chunk) => this.push(chunk) || stream.pause())
      .on('end', () => this.push(null))
      .on('drain', () => {
        const done = this.#drained
        this.#drained = undefined
        done?.()
      })
      .on('error', (error) => this.destroy(error))
      .on('close', () => this.destroy())
  }

  override _read(): void {
    this.#stream.resume()
  }

  override _write(chunk: Buffer, _encoding: string, done: Done): void {
    let hasRoom = true
    for (let at = 0; at < chunk.length; at += MESSAGE_BYTES)
      hasRoom = this.#stream.write(chunk.subarray(at, at + MESSAGE_BYTES))
    if (hasRoom) done()
    else this.#drained = done
  }

  override _final(done: Done): void {
    // No kernel goes on sending after a close, so what was written must arrive first.
    this.#stream.flush().then(() => {
      this.#stream.end()
      done()
    }, done)
  }

  override _destroy(error: Error | null, done: Done): void {
    clearTimeout(this.#timer)
    this.#stream.destroy()
    done(error)
  }

  /** `http` sets this between requests, and clears it with 0. */
  setTimeout(milliseconds: number): this {
    clearTimeout(this.#timer)
    if (milliseconds > 0) this.#timer = setTimeout(() => this.emit('timeout'), milliseconds).unref()
    return this
  }

  destroySoon(): void {
    this.end(() => this.destroy())
  }

  // An agent calls these on a socket that it keeps. The stream has its own keep-alive, and cannot be unreferenced.
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}
}
