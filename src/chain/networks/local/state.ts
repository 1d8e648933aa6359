import { SimpleStateManager } from '@ethereumjs/statemanager'
import { Account, type Address, bytesToHex, createAccountFromRLP, hexToBytes } from '@ethereumjs/util'
import type { Database } from '../../../store/database'
import { DEPLOYER, DEPLOYER_CODE } from '../../create2'
import { stateAt } from './database'

/** Every address starts with this much, so that no wallet on the embedded chain needs a faucet. */
const STARTING_BALANCE = 10n ** 21n
const NOTHING = new Uint8Array()

/** The EVM's view of one stored block: reads fall through to the database, and writes stay in memory. */
export class StoredState extends SimpleStateManager {
  readonly #read: (key: string) => Uint8Array | undefined

  constructor(database: Database, block: number) {
    super()
    this.#read = (key) => {
      const value = stateAt(database, key, block)
      return value && new Uint8Array(value)
    }
  }

  override async getAccount(address: Address): Promise<Account | undefined> {
    if (this.topAccountStack().has(address.toString())) return super.getAccount(address)
    const stored = this.#read(`account ${address}`)
    if (!stored) return new Account(0n, STARTING_BALANCE)
    return stored.length > 0 ? createAccountFromRLP(stored) : undefined
  }

  override async getCode(address: Address): Promise<Uint8Array> {
    if (address.toString() === DEPLOYER.toLowerCase()) return hexToBytes(DEPLOYER_CODE)
    return this.topCodeStack().get(address.toString()) ?? this.#read(`code ${address}`) ?? NOTHING
  }

  override async getStorage(address: Address, key: Uint8Array): Promise<Uint8Array> {
    const slot = `${address}_${bytesToHex(key)}`
    return this.topStorageStack().get(slot) ?? this.#read(`slot ${slot}`) ?? NOTHING
  }

  /** Returns all that was written, under the keys that the reads above use. */
  changes(): Map<string, Uint8Array> {
    const changes = new Map<string, Uint8Array>()
    for (const [address, account] of this.topAccountStack())
      changes.set(`account ${address}`, account?.serialize() ?? NOTHING)
    for (const [address, code] of this.topCodeStack()) changes.set(`code ${address}`, code)
    for (const [slot, value] of this.topStorageStack()) changes.set(`slot ${slot}`, value)
    return changes
  }
}
