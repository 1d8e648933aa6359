const QUOTE = 0x22
const BACKSLASH = 0x5c
const LETTER_U = 0x75
const MB = 1024 * 1024

export type RecordLimits = {
  /** A record up to this many bytes is kept as it is. */
  whole: number
  /** In a longer one, each string is cut to about this many. */
  string: number
  /** A record that is still longer than this is dropped. */
  total: number
}

const RECORD_LIMITS: RecordLimits = { whole: 16 * MB, string: MB / 4, total: 48 * MB }

/**
 * Collects the bytes of one JSON record in bounded memory. What makes a record huge is a pasted image or a
 * tool's output, so cutting its long strings keeps the words and paths beside them.
 */
export class RecordBuffer {
  readonly #limits: RecordLimits
  #parts: Buffer[] = []
  #size = 0
  #cutting = false
  /** Bytes so far in the open string, or -1 outside one. */
  #stringSize = -1
  #dropping = false
  /** Bytes left in the open escape, or -1 just after its backslash. */
  #escape = 0

  constructor(limits: RecordLimits = RECORD_LIMITS) {
    this.#limits = limits
  }

  /** Adds a copy of the bytes. */
  add(bytes: Buffer): void {
    if (!this.#cutting && this.#size + bytes.length > this.#limits.whole) {
      this.#cutting = true
      this.#parts = this.#parts.map((part) => this.#cut(part))
      this.#size = this.#parts.reduce((sum, part) => sum + part.length, 0)
    }
    if (this.#size > this.#limits.total) return
    const kept = this.#cutting ? this.#cut(bytes) : Buffer.from(bytes)
    this.#parts.push(kept)
    this.#size += kept.length
  }

  /** Returns the record, or undefined if it was too long. */
  bytes(): Buffer | undefined {
    return this.#size > this.#limits.total ? undefined : Buffer.concat(this.#parts)
  }

  #cut(bytes: Buffer): Buffer {
    const kept = Buffer.allocUnsafe(bytes.length)
    let size = 0
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number
      if (this.#keeps(byte)) kept[size++] = byte
    }
    return Buffer.from(kept.subarray(0, size))
  }

  #keeps(byte: number): boolean {
    if (this.#stringSize < 0) {
      if (byte === QUOTE) this.#stringSize = 0
      return true
    }
    if (this.#escape !== 0) {
      this.#escape = this.#escape > 0 ? this.#escape - 1 : byte === LETTER_U ? 4 : 0
    } else if (byte === QUOTE) {
      this.#stringSize = -1
      this.#dropping = false
      return true
    } else {
      const startsCharacter = (byte & 0xc0) !== 0x80
      if (startsCharacter && this.#stringSize >= this.#limits.string) this.#dropping = true
      if (byte === BACKSLASH) this.#escape = -1
    }
    this.#stringSize++
    return !this.#dropping
  }
}
