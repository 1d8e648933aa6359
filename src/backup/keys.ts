// Keys travel bare inside the encrypted file, because a keystore may need a keychain that stays behind.

import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import type { Context } from '../access/context'
import { parsePrivateKey } from '../chain/wallet/keystore'
import {
  findWallet,
  MAIN_WALLET,
  revealKey,
  SETTLEMENT_WALLET,
  saveKey,
  walletPath,
} from '../chain/wallet/wallet'
import { messageOf } from '../errors'
import type { Machine } from '../machine'
import { keysHome } from '../machine'
import { parseJson } from '../text/parse-json'
import { strayEntry } from './archive'

export const KEYS_ENTRY = 'keys.json'

const ACP_FILE = 'acp.json'
const WALLET_NAME = /^(wallet|settlement|wallet-replaced-[\d.]+)$/

const Keys = z.object({
  wallets: z.record(z.string().regex(WALLET_NAME), z.string().regex(/^0x[0-9a-f]{64}$/)),
  /** The text of the credentials for ACP. */
  acp: z.string().optional(),
})

export type Keys = z.infer<typeof Keys>

/** `different` means that this machine has another key of that name, which was kept. */
export type RestoredKey = { name: string; address: string | null; status: 'restored' | 'same' | 'different' }

/** Returns the keys that are stored here. A key in `KNOS_PRIVATE_KEY` is not. */
export function collectKeys({ machine, onNotice }: Context): Keys {
  const folder = keysHome(machine)
  const names = (existsSync(folder) ? readdirSync(folder) : []).map((file) => basename(file, '.json'))
  const wallets: Keys['wallets'] = {}
  for (const name of names.filter((each) => WALLET_NAME.test(each)))
    try {
      wallets[name] = revealKey(storedOnly(machine), name)
    } catch (error) {
      // One that was replaced may be under a passphrase that is long out of use.
      if (name === MAIN_WALLET || name === SETTLEMENT_WALLET) throw error
      onNotice(`${messageOf(error)} That key was left out.`)
    }
  if (machine.env.KNOS_PRIVATE_KEY) onNotice('The key in KNOS_PRIVATE_KEY is not backed up.')
  const acp = join(folder, ACP_FILE)
  return { wallets, ...(existsSync(acp) && { acp: readFileSync(acp, 'utf8') }) }
}

export function parseKeys(text: string): Keys {
  const { data } = Keys.safeParse(parseJson(text))
  if (!data) throw strayEntry(KEYS_ENTRY)
  return data
}

/** Stores each key that this machine lacks, under its own best protection. It never replaces one. */
export function restoreKeys(machine: Machine, { wallets, acp }: Keys): RestoredKey[] {
  const restored = Object.entries(wallets).map(([name, text]): RestoredKey => {
    const { key, address } = parsePrivateKey(text, 'The backup')
    const isNew = !existsSync(walletPath(machine, name)) && saveKey(machine, key, { name, replace: false })
    const isSame = (): boolean => storedAddress(machine, name) === address
    return { name, address, status: isNew ? 'restored' : isSame() ? 'same' : 'different' }
  })
  if (acp === undefined) return restored
  const path = join(keysHome(machine), ACP_FILE)
  const there = existsSync(path) ? readFileSync(path, 'utf8') : undefined
  mkdirSync(keysHome(machine), { recursive: true, mode: 0o700 })
  if (there === undefined) writeFileAtomic.sync(path, acp, { mode: 0o600 })
  const status = there === undefined ? 'restored' : there === acp ? 'same' : 'different'
  return [...restored, { name: 'acp', address: null, status }]
}

function storedAddress(machine: Machine, name: string): string | undefined {
  try {
    return findWallet(storedOnly(machine), name)?.address
  } catch {
    // A damaged keystore may yet be mended, so it is kept too.
    return undefined
  }
}

function storedOnly(machine: Machine): Machine {
  return { ...machine, env: { ...machine.env, KNOS_PRIVATE_KEY: undefined } }
}
