import { expect } from 'chai'
import fc from 'fast-check'
import { wrap } from '../../src/cli/render/layout'

describe('wrap', () => {
  it('breaks between words, keeps the indent, and leaves a long word whole', () => {
    const url = `https://example.com/${'a'.repeat(20)}`
    expect(wrap(`short\n\n  jobs live in Postgres, as told at ${url}`, 24)).to.equal(
      `short\n\n  jobs live in Postgres,\n  as told at\n  ${url}`,
    )
  })

  it('changes nothing but white space, and nothing at all in a pipe', () => {
    const words = (text: string) => text.split(/\s+/).filter(Boolean)
    const texts = fc.array(fc.constantFrom('a', 'queue', '日本語', '🙂', ' ', '\t', '\n'), { size: 'large' })
    fc.assert(
      fc.property(texts, fc.integer({ min: -4, max: 60 }), (parts, columns) => {
        const text = parts.join('')
        expect(words(wrap(text, columns))).to.eql(words(text))
        expect(wrap(text, Number.POSITIVE_INFINITY)).to.equal(text)
      }),
      { seed: 1 },
    )
  })
})
