import { createHmac } from 'node:crypto'
import { join } from 'node:path'
import { knosHome, type Machine } from '../machine'
import { type Database, openDatabase } from '../store/database'
import { newKey } from '../store/memory/store'
import { settings } from '../store/settings'

type Hex = `0x${string}`

/** An EIP-3009 transfer with its payer's signature. */
type SignedTransfer = {
  signature: Hex
  authorization: { from: Hex; to: Hex; value: string; validAfter: string; validBefore: string; nonce: Hex }
}

/** One x402 payment that a seller accepted. */
export type Sale = {
  chain: string
  payer: Hex
  nonce: Hex
  repo: string
  folders: readonly string[]
  digest: string
  transfer: SignedTransfer
  /** The last block at which the payment was known to be unused. */
  unusedAt: number
  /** The transaction that moved the money; null until one is known. */
  settledBy: Hex | null
  soldAt: number
}

type SaleRow = Omit<Sale, 'folders' | 'transfer'> & { folders: string; transfer: string }

export type SaleKey = Pick<Sale, 'chain' | 'payer' | 'nonce'>

/** One ACP job, with the terms that it was quoted. */
export type Job = { job: string; repo: string; folders: readonly string[]; price: bigint; done: boolean }

// No table holds a question or an answer, so a purge has nothing to erase here.
const SCHEMA = `
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  CREATE TABLE sales (
    chain TEXT NOT NULL,
    payer TEXT NOT NULL,
    nonce TEXT NOT NULL,
    repo TEXT NOT NULL,
    folders TEXT NOT NULL,
    digest TEXT NOT NULL,
    transfer TEXT NOT NULL,
    unusedAt INTEGER NOT NULL,
    settledBy TEXT,
    soldAt INTEGER NOT NULL,
    -- The time in the last signature that fetched it again. The next must be later.
    askedAt INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (chain, payer, nonce)
  ) STRICT;
  CREATE INDEX sales_by_age ON sales (soldAt);
  -- A buyer's payments that were sent and not yet answered.
  CREATE TABLE purchases (digest TEXT PRIMARY KEY, purchase TEXT NOT NULL) STRICT;
  CREATE TABLE jobs (
    job TEXT PRIMARY KEY,
    repo TEXT NOT NULL,
    folders TEXT NOT NULL,
    price INTEGER NOT NULL,
    done INTEGER NOT NULL
  ) STRICT;`

const SALE = 'chain = :chain AND payer = :payer AND nonce = :nonce'
const keyOf = ({ chain, payer, nonce }: SaleKey): SaleKey => ({ chain, payer, nonce })

/** Returns the machine's record of sales and purchases. Repos share it, so one payment cannot buy from two. */
export function openMarket(machine: Machine): Database {
  return openDatabase(join(knosHome(machine), 'market.db'), {
    migrations: [SCHEMA],
    ifDamaged: 'Move it aside. Answers that were paid for and not delivered can then no longer be fetched.',
  })
}

/** Returns a keyed hash, by which a question can be recognised without being kept. */
export function digestOf(market: Database, ...parts: string[]): string {
  const stored = (): string | undefined => settings.get<string>(market, 'key')
  if (!stored()) market.write(() => stored() ?? settings.set(market, 'key', newKey()))
  return createHmac('sha256', String(stored())).update(JSON.stringify(parts)).digest('hex')
}

/** Records a sale, and returns true, unless its payment was already taken. Of two that race, one wins. */
export function openSale(market: Database, sale: Sale): boolean {
  const sql = `INSERT OR IGNORE INTO sales (chain, payer, nonce, repo, folders, digest, transfer, unusedAt, settledBy, soldAt)
    VALUES (:chain, :payer, :nonce, :repo, :folders, :digest, :transfer, :unusedAt, :settledBy, :soldAt)`
  const row = { ...sale, folders: JSON.stringify(sale.folders), transfer: JSON.stringify(sale.transfer) }
  return market.run(sql, row).changes > 0
}

export function findSale(market: Database, key: SaleKey): Sale | undefined {
  const row = market.get<SaleRow>(`SELECT * FROM sales WHERE ${SALE}`, keyOf(key))
  return row && { ...row, folders: JSON.parse(row.folders), transfer: JSON.parse(row.transfer) }
}

export function recordSettled(market: Database, key: SaleKey, transaction: Hex): void {
  market.run(`UPDATE sales SET settledBy = :transaction WHERE ${SALE}`, { ...keyOf(key), transaction })
}

export function recordUnused(market: Database, key: SaleKey, block: number): void {
  market.run(`UPDATE sales SET unusedAt = :block WHERE ${SALE}`, { ...keyOf(key), block })
}

/** Uses up a request to fetch a sale again. Returns false if it, or a later one, was used before. */
export function spendRequest(market: Database, key: SaleKey, issuedAt: number): boolean {
  const sql = `UPDATE sales SET askedAt = :issuedAt WHERE ${SALE} AND askedAt < :issuedAt`
  return market.run(sql, { ...keyOf(key), issuedAt }).changes > 0
}

/** Drops old sales. The token itself still refuses their payments, and the audit trail still lists them. */
export function dropSalesBefore(market: Database, time: number): void {
  market.run('DELETE FROM sales WHERE soldAt < ?', time)
}

export function findPurchase<Purchase>(market: Database, digest: string): Purchase | undefined {
  const json = market.value<string>('SELECT purchase FROM purchases WHERE digest = ?', digest)
  return json === undefined ? undefined : JSON.parse(json)
}

export function savePurchase(market: Database, digest: string, purchase: object): void {
  market.run('INSERT OR REPLACE INTO purchases VALUES (?, ?)', digest, JSON.stringify(purchase))
}

export function dropPurchase(market: Database, digest: string): void {
  market.run('DELETE FROM purchases WHERE digest = ?', digest)
}

export function findJob(market: Database, job: string): Job | undefined {
  type Row = { job: string; repo: string; folders: string; price: number; done: number }
  const row = market.get<Row>('SELECT * FROM jobs WHERE job = ?', job)
  return row && { ...row, folders: JSON.parse(row.folders), price: BigInt(row.price), done: row.done === 1 }
}

export function saveJob(market: Database, { job, repo, folders, price, done }: Job): void {
  market.run(
    'INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?)',
    job,
    repo,
    JSON.stringify(folders),
    price,
    Number(done),
  )
}
