import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { ownerScope } from '../../src/access/scopes'
import { viewIndex } from '../../src/store/memory/postings'
import { sql } from '../../src/store/memory/sql'
import { addToIndex, removeFromIndex } from '../../src/store/memory/word-index'
import { scratchProject } from '../support/project'

describe('the word index, inside one write', () => {
  const start = () => {
    const checkout = checkoutOf(scratchProject().owner)
    const { store } = checkout
    const db = sql(store)
    const scope = ownerScope(checkout)
    const impacts = [['walnut'], ...Array(14).fill([])]
    return {
      db,
      remove: (seq: number) => removeFromIndex(store, seq, false),
      add: (seq: number) => addToIndex(store, seq, false, impacts),
      count: () => viewIndex(scope).postings('walnut').length,
    }
  }

  it('shows what was just added, and can remove it', () => {
    const { db, add, remove, count } = start()
    db.write(() => {
      add(1)
      expect(count()).to.equal(1)
      add(2)
      remove(2)
    })
    expect(count()).to.equal(1)
  })

  it('keeps nothing of a write that failed', () => {
    const { db, add, count } = start()
    const failing = () => {
      add(1)
      throw new Error('failed')
    }
    expect(() => db.write(failing)).to.throw('failed')
    db.write(() => add(2))
    expect(count()).to.equal(1)
  })

  it('writes one segment, though the journal is appended to between passages', () => {
    const { db, add } = start()
    db.write(() => {
      for (const seq of [1, 2, 3]) {
        add(seq)
        db.run("INSERT INTO journal (kind, at, author, text) VALUES ('override', 0, 'agent', 'why')")
      }
    })
    expect(db.value('SELECT count(DISTINCT segid) FROM words_idx')).to.equal(1)
  })
})
