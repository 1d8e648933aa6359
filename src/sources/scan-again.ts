import { findCredentials } from '../secrets/find-credentials'
import { flagCredential, type Judge } from '../store/memory/privacy'
import type { Store } from '../store/memory/store'
import { type StoredPiece, storedTexts } from '../store/memory/unjudged'
import { credentialIn } from './draft'

/** Scans all that a store holds with today's rules, and hides what they find. What was hidden stays so. */
export async function scanAgain(store: Store, judge: Judge): Promise<void> {
  const found: [StoredPiece, rule: string][] = []
  for (const pieces of storedTexts(store)) {
    // Together, or a key cut in two would be recognised in neither half.
    const credentials = await findCredentials(pieces.map(({ text }) => text).join('\n'))
    let start = 0
    for (const piece of pieces) {
      const end = start + piece.text.length
      const rule = credentialIn({ start, end }, credentials)
      if (rule) found.push([piece, rule])
      start = end + 1
    }
  }
  store.write(() => {
    for (const [piece, rule] of found) flagCredential(store, judge, piece, rule)
  })
}
