import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import { appendAudit, checkAudit, eraseAuditText, listAudit } from '../../src/store/access/audit'
import { ACCESS_FORMAT } from '../../src/store/access/schema/format'
import { openDatabase } from '../../src/store/database'
import { scratchDir } from '../support/scratch'

function trailOf(...questions: string[]) {
  const access = openDatabase(join(scratchDir(), 'access.db'), ACCESS_FORMAT)
  for (const [at, question] of questions.entries())
    appendAudit(access, {
      at,
      reader: '0xA',
      via: 'serve',
      tool: 'search',
      question,
      outcome: 'allowed',
      answers: ['id'],
      blockNumber: 7,
    })
  return access
}

describe('the audit trail', () => {
  it('verifies whatever was asked', () => {
    const questions = fc.sample(fc.string({ unit: 'binary' }), { seed: 5, numRuns: 50 })
    expect(checkAudit(trailOf(...questions, '\ud800', 'a\0b'))).to.deep.equal({
      entries: 52,
      purged: 0,
      faults: [],
    })
  })

  it('finds an edit to any field of any entry', () => {
    const edits = [
      'at = 99',
      "reader = '0xB'",
      "via = 'sale'",
      "tool = 'read'",
      "outcome = 'denied'",
      "answers = '[]'",
    ]
    edits.push(
      'blockNumber = NULL',
      "payment = 'x'",
      "question = 'x'",
      'question = NULL',
      "digest = 'x'",
      "hash = 'x'",
    )
    const access = trailOf('one', 'two', 'three')
    for (const edit of edits)
      for (const entry of [1, 2, 3]) {
        access.exec(`BEGIN; UPDATE audit SET ${edit} WHERE entry = ${entry}`)
        expect(checkAudit(access).faults[0], edit).to.deep.equal({ entry, problem: 'edited' })
        access.exec('ROLLBACK')
      }
  })

  it('finds an entry removed from the start, the middle or the end, even after more are added', () => {
    for (const entry of [1, 2, 3]) {
      const access = trailOf('one', 'two', 'three')
      access.run('DELETE FROM audit WHERE entry = ?', entry)
      expect(checkAudit(access).faults).to.deep.equal([{ entry, problem: 'removed' }])
      appendAudit(access, { ...listAudit(access, { limit: 1 })[0], question: 'four' })
      expect(checkAudit(access).faults).to.deep.equal([{ entry, problem: 'removed' }])
    }
  })

  it('still verifies after a purge erases a question', () => {
    const access = trailOf('one', 'is the code word zebra?')
    expect(eraseAuditText(access, 'zebra')).to.equal(1)
    expect(listAudit(access, { limit: 9 }).map(({ question }) => question)).to.deep.equal([null, 'one'])
    expect(checkAudit(access)).to.deep.equal({ entries: 2, purged: 1, faults: [] })
  })
})
