import { expect } from 'chai'
import fc from 'fast-check'
import { matcher } from '../../web/views/search/highlight'
import { seeded } from '../support/property'

const marks = (question: string, text: string) =>
  matcher(question)(text).flatMap((piece) => (piece.isMatch ? [piece.text] : []))

describe('highlighting', () => {
  it('marks other forms of a word, and no stop word', () => {
    expect(marks('why did we drop the queue', 'We dropped the old queues')).to.eql(['dropped', 'queues'])
  })

  it('marks an identifier by its parts, and neighbouring words as one', () => {
    expect(marks('content length', 'byteLength sets Content-Length')).to.eql(['byteLength', 'Content-Length'])
  })

  it('marks words in a script without spaces, and words with accents', () => {
    expect(marks('队列 cafe', '删除队列, café')).to.eql(['队列', 'café'])
  })

  it('never adds, drops or moves a character', () => {
    const text = fc.string({
      unit: fc.oneof(
        fc.constantFrom('job', 'Job_s', ' ', '-', 'ﬁ', 'e\u0301', '队'),
        fc.string({ unit: 'binary', maxLength: 1 }),
      ),
    })
    fc.assert(
      fc.property(text, text, (question, passage) => {
        expect(
          matcher(question)(passage)
            .map((piece) => piece.text)
            .join(''),
        ).to.equal(passage)
      }),
      seeded(500),
    )
  })
})
