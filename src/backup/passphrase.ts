import { KnosError } from '../errors'
import type { Machine } from '../machine'

/** Returns what the person types, or undefined if there is nobody to ask. */
export type AskPassphrase = () => Promise<string | undefined>

/** Returns the passphrase of a backup. It is never an argument, because any process can read another's. */
export async function passphraseFor({ env }: Machine, ask: AskPassphrase | undefined): Promise<string> {
  const passphrase = env.KNOS_FILE_PASSPHRASE || (await ask?.())
  if (passphrase) return passphrase
  throw new KnosError('no_passphrase', 'A backup needs a passphrase.', {
    hint: 'Type one when asked, in a terminal, or set KNOS_FILE_PASSPHRASE.',
  })
}
