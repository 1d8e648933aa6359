import { createInterface } from 'node:readline'
import { Writable } from 'node:stream'
import { KnosError } from '../errors'

/** Asks for a passphrase without showing it, and with `confirm` a second time. Returns undefined without a terminal. */
export async function readPassphrase({ confirm }: { confirm: boolean }): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() })
  const reader = createInterface({ input: process.stdin, output: nowhere, terminal: true, historySize: 0 })
  const typed = reader[Symbol.asyncIterator]()
  const ask = async (prompt: string): Promise<string | undefined> => {
    process.stderr.write(prompt)
    const { value } = await typed.next()
    process.stderr.write('\n')
    return value
  }
  try {
    const passphrase = await ask('Passphrase: ')
    if (!confirm || !passphrase || (await ask('Once more: ')) === passphrase) return passphrase
    throw new KnosError('no_passphrase', 'The two passphrases differ.', { hint: 'Run it again.' })
  } finally {
    reader.close()
  }
}
