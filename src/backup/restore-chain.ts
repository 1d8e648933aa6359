import { blockAt, headBlock, openLocalChain } from '../chain/networks/local/database'
import { closing, insertMissing, placeDatabase } from '../store/copy'
import type { Database } from '../store/database'
import type { Row } from '../store/snapshot-file'

/**
 * Restores the embedded chain, which holds the grants made on `local`. One that is here only ever gains blocks, so
 * no revocation is undone. Returns false if the two have parted, in which case the one here stands.
 */
export function restoreChain(from: string, to: string): boolean {
  if (placeDatabase(from, to)) return true
  return closing(openLocalChain(from), (copy) =>
    closing(openLocalChain(to), (chain) => chain.write(() => extendChain(chain, copy))),
  )
}

function extendChain(chain: Database, copy: Database): boolean {
  const head = headBlock(chain).number
  // A chain that was only looked at has nothing but a first block of its own.
  if (head === 0) chain.run('UPDATE blocks SET hash = ?', blockAt(copy, 0)?.hash ?? '')
  const common = Math.min(head, headBlock(copy).number)
  if (blockAt(chain, common)?.hash !== blockAt(copy, common)?.hash) return false
  insertMissing(chain, 'blocks', copy.all<Row>('SELECT * FROM blocks WHERE number > ?', head))
  insertMissing(chain, 'state', copy.all<Row>('SELECT * FROM state WHERE block > ?', head))
  return true
}
