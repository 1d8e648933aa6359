import { type Database, openDatabase } from '../store/database'

/** One wallet on one chain: the scope of a nonce. */
export type Sender = { chain: string; address: string }

/** A signed transaction. Several share a nonce when the fee was raised; at most one of them can land. */
export type Attempt = { nonce: number; hash: `0x${string}`; raw: `0x${string}` }

const SCHEMA = `
  -- Written before the broadcast and deleted once the outcome is known, so a kill leaves a row to settle.
  CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    chain TEXT NOT NULL,
    address TEXT NOT NULL,
    nonce INTEGER NOT NULL,
    hash TEXT NOT NULL,
    raw TEXT NOT NULL
  ) STRICT;
  -- How far each chain is known to have got. A node that says less is behind.
  CREATE TABLE progress (
    chain TEXT NOT NULL,
    address TEXT NOT NULL,
    block INTEGER NOT NULL,
    nextNonce INTEGER NOT NULL,
    PRIMARY KEY (chain, address)
  ) STRICT;
`

/** Returns the machine's record of what it has sent. It serves every repo, because they share a wallet. */
export function openOutbox(path: string): Database {
  return openDatabase(path, {
    migrations: [SCHEMA],
    ifDamaged: 'Move it aside, then run `knos grants` to see what the chain holds.',
  })
}

/** Records a transaction that is about to be broadcast. */
export function recordAttempt(outbox: Database, sender: Sender, attempt: Attempt): void {
  outbox.run(
    'INSERT INTO attempts (chain, address, nonce, hash, raw) VALUES (:chain, :address, :nonce, :hash, :raw)',
    { ...sender, ...attempt },
  )
}

/** Returns the transactions whose outcome is not known, oldest first. */
export function openAttempts(outbox: Database, sender: Sender): Attempt[] {
  return outbox.all(
    'SELECT nonce, hash, raw FROM attempts WHERE chain = :chain AND address = :address ORDER BY id',
    sender,
  )
}

/** Forgets a transaction that the node refused to take. */
export function dropAttempt(outbox: Database, hash: string): void {
  outbox.run('DELETE FROM attempts WHERE hash = ?', hash)
}

/** Records that a nonce was spent, in `block` or before it. */
export function recordSpent(outbox: Database, sender: Sender, spent: { nonce: number; block: number }): void {
  outbox.write(() => {
    outbox.run('DELETE FROM attempts WHERE chain = :chain AND address = :address AND nonce <= :nonce', {
      ...sender,
      nonce: spent.nonce,
    })
    outbox.run(
      `INSERT INTO progress VALUES (:chain, :address, :block, :nonce + 1) ON CONFLICT DO UPDATE
       SET block = max(block, excluded.block), nextNonce = max(nextNonce, excluded.nextNonce)`,
      { ...sender, ...spent },
    )
  })
}

/** Returns the block of the last receipt from any wallet here: no read may come from below it. */
export function lastReceiptBlock(outbox: Database, chain: string): number {
  return outbox.value<number | null>('SELECT max(block) FROM progress WHERE chain = ?', chain) ?? 0
}

/** Returns the lowest nonce that this machine has not seen spent. */
export function nextNonce(outbox: Database, sender: Sender): number {
  return (
    outbox.value<number>(
      'SELECT nextNonce FROM progress WHERE chain = :chain AND address = :address',
      sender,
    ) ?? 0
  )
}

/** Forgets all about a chain, for a development node that was started afresh. */
export function forgetChain(outbox: Database, chain: string): void {
  outbox.write(() => {
    outbox.run('DELETE FROM attempts WHERE chain = ?', chain)
    outbox.run('DELETE FROM progress WHERE chain = ?', chain)
  })
}
