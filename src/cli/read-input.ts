import { createReadStream } from 'node:fs'
import { resolve } from 'node:path'
import { errorCode, KnosError } from '../errors'
import { checkLimit } from '../limits'
import { decodeBytes } from '../text/decode'

export type ReadInputOptions = { cwd: string; maxBytes: number; hint: string }

/** Returns the text of a file, or of stdin. The name is never repeated, in case a key was typed in its place. */
export async function readInput(
  file: string | undefined,
  { cwd, maxBytes, hint }: ReadInputOptions,
): Promise<string> {
  const fromStdin = file === undefined || file === '-'
  if (fromStdin && process.stdin.isTTY) throw new KnosError('usage', 'No file was named.', { hint })
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of fromStdin ? process.stdin : createReadStream(resolve(cwd, file))) {
      chunks.push(chunk)
      size += chunk.length
      if (size > maxBytes) break
    }
  } catch (error) {
    throw new KnosError('bad_file', `That file cannot be read (${errorCode(error)}).`, { hint })
  }
  checkLimit('The input', size, maxBytes, 'bytes or more')
  return decodeBytes(Buffer.concat(chunks))
}
