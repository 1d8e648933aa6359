import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { type ParseError, parse } from 'jsonc-parser'
import { z } from 'zod'
import { KnosError } from '../../errors'
import { keysHome, type Machine } from '../../machine'
import { decodeBytes } from '../../text/decode'
import { address } from '../protocol'

const MAX_BYTES = 64 * 1024
const text = z.string().trim().min(1)
const Credentials = z.object({
  walletAddress: text.pipe(address),
  walletId: text,
  signerPrivateKey: text,
  builderCode: text.optional(),
})

/** A registered agent's wallet, as its page at Virtuals gives it. */
export type AcpCredentials = z.infer<typeof Credentials>

/** Returns what `acp.json` in the keys folder holds. No error quotes the file, since it holds a key. */
export function readAcpCredentials(machine: Machine, onNotice: (notice: string) => void): AcpCredentials {
  const path = join(keysHome(machine), 'acp.json')
  const refuse = (problem: string): KnosError =>
    new KnosError('acp_credentials', `${path} ${problem}.`, {
      hint: 'Write {"walletAddress", "walletId", "signerPrivateKey"} there, from your agent\'s page at app.virtuals.io.',
    })
  if (!existsSync(path)) throw refuse('is missing')
  const stats = statSync(path)
  if (!stats.isFile() || stats.size > MAX_BYTES) throw refuse('is not a small JSON file')

  const errors: ParseError[] = []
  const parsed = Credentials.safeParse(
    parse(decodeBytes(readFileSync(path)), errors, { allowTrailingComma: true }),
  )
  // The parser carries on past an error, and would take a key that was cut short for the whole.
  if (errors.length > 0) throw refuse('is not valid JSON')
  if (!parsed.success) {
    const fields = parsed.error.issues.flatMap((issue) => issue.path)
    throw refuse(fields.length > 0 ? `has no usable ${fields.join(', ')}` : 'is not a JSON object')
  }
  if (machine.platform !== 'win32' && stats.mode & 0o077)
    onNotice(`Others can read the key in ${path}. Run chmod 600 on it.`)
  return parsed.data
}
