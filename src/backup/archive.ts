// The container: a tar, compressed with gzip and encrypted with age. Nothing is held in memory whole.

import {
  closeSync,
  createReadStream,
  createWriteStream,
  existsSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { ReadableStream } from 'node:stream/web'
import { createGunzip, createGzip } from 'node:zlib'
import { Decrypter, Encrypter } from 'age-encryption'
import { extract, type Pack, pack } from 'tar-stream'
import { errorCode, isDiskRefusal, KnosError, messageOf } from '../errors'
import { closing } from '../store/copy'
import { printableLine } from '../text/printable'

type Bytes = AsyncIterable<Uint8Array>

/** A file on disk, or a text that must not touch the disk. */
export type TarEntry = { name: string } & ({ path: string } | { text: string })

/** `workFactor` is the base-2 logarithm of scrypt's cost. It is age's own unless a test gives one. */
export type Sealing = { passphrase: string; workFactor?: number | undefined }

/** Writes a new owner-only file, whole or not at all. Each entry is asked for once the one before it is written. */
export async function writeArchive(
  file: string,
  { passphrase, workFactor }: Sealing,
  entries: AsyncIterable<TarEntry>,
): Promise<void> {
  const draft = `${file}.partial`
  const encrypter = new Encrypter()
  encrypter.setPassphrase(passphrase)
  if (workFactor) encrypter.setScryptWorkFactor(workFactor)
  async function* encrypt(plain: Bytes): Bytes {
    yield* (await encrypter.encrypt(
      ReadableStream.from(plain) as globalThis.ReadableStream<Uint8Array>,
    )) as unknown as Bytes
  }

  const output = createWriteStream(draft, { fd: createDraft(file, draft), flush: true })
  const tar = pack()
  const filled = fill(tar, entries).catch((error: Error) => tar.destroy(error))
  try {
    await pipeline(Readable.from(tar), createGzip({ level: 3 }), encrypt, output)
    requireNewFile(file)
    renameSync(draft, file)
  } finally {
    tar.destroy()
    await filled
    rmSync(draft, { force: true })
  }
}

/** Throws if there is something at a path. */
export function requireNewFile(file: string): void {
  if (existsSync(file))
    throw new KnosError('bad_file', `${file} exists already.`, {
      hint: 'Name a new file. knos never overwrites one.',
    })
}

function createDraft(file: string, draft: string): number {
  requireNewFile(file)
  try {
    rmSync(draft, { force: true })
    return openSync(draft, 'wx', 0o600)
  } catch (cause) {
    throw new KnosError('bad_file', `${file} could not be created (${errorCode(cause)}).`, {
      hint: 'Name a new file in a folder that exists.',
      cause,
    })
  }
}

async function fill(tar: Pack, entries: AsyncIterable<TarEntry>): Promise<void> {
  for await (const entry of entries) {
    const [size, content] =
      'text' in entry
        ? [Buffer.byteLength(entry.text), Readable.from([Buffer.from(entry.text)])]
        : [statSync(entry.path).size, createReadStream(entry.path)]
    await pipeline(
      content,
      tar.entry({ name: entry.name, size, mode: 0o600 }) as unknown as NodeJS.WritableStream,
    )
  }
  tar.finalize()
}

/**
 * Gives each entry to `take`, which must read it to its end. Only once this returns is the file known to be
 * whole, so `take` must change nothing that counts.
 */
export async function readArchive(
  file: string,
  passphrase: string,
  take: (name: string, content: Bytes) => Promise<void>,
): Promise<void> {
  requireArchive(file)
  const input = createReadStream(file)
  const tar = extract()
  try {
    const decrypter = new Decrypter()
    decrypter.addPassphrase(passphrase)
    const plain = await decrypter.decrypt(ReadableStream.from(input) as globalThis.ReadableStream<Uint8Array>)
    const takeAll = async (): Promise<void> => {
      for await (const entry of tar) {
        if (entry.header.type !== 'file') throw strayEntry(entry.header.name)
        await take(entry.header.name, entry as Bytes)
      }
    }
    const unpacked = pipeline(
      Readable.from(plain as unknown as Bytes),
      createGunzip(),
      tar as unknown as NodeJS.WritableStream,
    )
    const ends = await Promise.allSettled([takeAll(), unpacked])
    for (const end of ends) if (end.status === 'rejected') throw end.reason
  } catch (error) {
    throw explain(file, error)
  } finally {
    input.destroy()
  }
}

const AGE_HEADER = 'age-encryption.org/v1\n'

/** Throws unless there is a file that could be a backup, so that nobody is asked for a passphrase in vain. */
export function requireArchive(file: string): void {
  const start = Buffer.alloc(AGE_HEADER.length)
  const hint = 'Name a file that `knos backup` wrote.'
  try {
    const opened = openSync(file, 'r')
    closing({ close: () => closeSync(opened) }, () => readSync(opened, start))
  } catch (cause) {
    throw new KnosError('bad_file', `${file} cannot be read (${errorCode(cause)}).`, { hint, cause })
  }
  if (start.toString() !== AGE_HEADER) throw new KnosError('bad_backup', `${file} is not a backup.`, { hint })
}

export function strayEntry(name: string): KnosError {
  return new KnosError(
    'bad_backup',
    `That file has "${printableLine(name, 80)}" where no backup does. Nothing was changed.`,
    {
      hint: 'Name a file that `knos backup` wrote.',
    },
  )
}

function explain(file: string, cause: unknown): unknown {
  if (cause instanceof KnosError || isDiskRefusal(cause)) return cause
  // age gives its errors no codes.
  if (messageOf(cause).startsWith('no identity matched'))
    return new KnosError('wrong_passphrase', `That is not the passphrase of ${file}. Nothing was changed.`, {
      hint: 'Give the one that the backup was made with. Nobody can open it without that.',
    })
  return new KnosError('bad_backup', `${file} is cut short or was altered. Nothing was changed.`, {
    hint: 'Copy it again, or use another backup.',
    cause,
  })
}
