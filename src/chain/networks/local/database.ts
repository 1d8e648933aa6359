import { type Database, openDatabase } from '../../../store/database'

/** A block of the embedded chain. Each holds one transaction, kept as the JSON that its RPC returns. */
export type LocalBlock = {
  number: number
  hash: string
  timestamp: number
  transactionHash: string | null
  body: string | null
  receipt: string | null
}

const SCHEMA = `
  CREATE TABLE blocks (
    number INTEGER PRIMARY KEY,
    hash TEXT NOT NULL,
    timestamp INTEGER NOT NULL,
    transactionHash TEXT UNIQUE,
    body TEXT,
    receipt TEXT
  ) STRICT;
  -- Rows are only added, so the state at a given block can be read slowly and without a lock.
  CREATE TABLE state (
    key TEXT NOT NULL,
    block INTEGER NOT NULL REFERENCES blocks,
    value BLOB NOT NULL,
    PRIMARY KEY (key, block)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO blocks (number, hash, timestamp) VALUES (0, '0x' || lower(hex(randomblob(32))), 0);
`

/** Returns the embedded chain's database, which starts with a first block of its own. */
export function openLocalChain(path: string): Database {
  return openDatabase(path, {
    migrations: [SCHEMA],
    ifDamaged: 'Move it aside to start a new local chain, then share again.',
  })
}

/** Returns the newest block. */
export function headBlock(database: Database): LocalBlock {
  return database.get('SELECT * FROM blocks ORDER BY number DESC LIMIT 1') as LocalBlock
}

/** Returns the block with this number, if it exists yet. */
export function blockAt(database: Database, number: number): LocalBlock | undefined {
  return database.get('SELECT * FROM blocks WHERE number = ?', number)
}

/** Returns the block that holds a transaction, if any does. */
export function blockOf(database: Database, transactionHash: string): LocalBlock | undefined {
  return database.get('SELECT * FROM blocks WHERE transactionHash = ?', transactionHash.toLowerCase())
}

/** Returns an account, code or storage slot as it stood after a block. */
export function stateAt(database: Database, key: string, block: number): Buffer | undefined {
  return database.value(
    'SELECT value FROM state WHERE key = ? AND block <= ? ORDER BY block DESC LIMIT 1',
    key,
    block,
  )
}

/** Adds a block with the state it changed. Returns false if another process took that number first. */
export function appendBlock(
  database: Database,
  block: LocalBlock,
  changes: Map<string, Uint8Array>,
): boolean {
  return database.write(() => {
    if (blockAt(database, block.number)) return false
    database.run(
      'INSERT INTO blocks VALUES (:number, :hash, :timestamp, :transactionHash, :body, :receipt)',
      block,
    )
    for (const [key, value] of changes)
      database.run('INSERT INTO state VALUES (?, ?, ?)', key, block.number, Buffer.from(value))
    return true
  })
}
