import { expect } from 'chai'
import fc from 'fast-check'
import { anyPhrase, phraseList } from '../../src/text/phrase-lists'

describe('a list of phrases', () => {
  it('matches the same texts when it is compiled on demand, and once it is compiled whole', () => {
    const phrases =
      'ab cs?, (?:ab|cd) (?:ef )?gh, ^x(?! ab)\\w+, (?:cd|ef)? ?x$, [a-c]+ ef, (?<!cd )gh (?:x|ab c)'
    const words = fc.array(fc.constantFrom('ab', 'c', 'cs', 'cd', 'ef', 'gh', 'x', 'xy'), { maxLength: 4 })
    const [lazy, whole] = [phraseList(phrases), anyPhrase(phrases)]
    expect([lazy.test('cd gh'), lazy.test('cd ghi')]).to.eql([true, false])
    fc.assert(
      fc.property(words, (some) => lazy.test(some.join(' ')) === whole.test(some.join(' '))),
      { seed: 1, numRuns: 4000 },
    )
  })
})
