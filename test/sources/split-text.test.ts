import { expect } from 'chai'
import fc from 'fast-check'
import { splitFile, splitMessage } from '../../src/sources/split-text'
import { messyText, seeded } from '../support/property'

describe('splitting text', () => {
  it('cuts a document at its headings, but not at a comment in a code block', () => {
    const text = '# Shop\n\n## Install\n\n```sh\n# as root\nmake\n```\n\nUsage\n-----\nRun it.\n'
    const pieces = splitFile(text, { prose: true })
    expect(pieces.map(({ line, endLine }) => [line, endLine])).to.eql([
      [1, 8],
      [10, 12],
    ])
  })

  it('puts every non-blank line of a file in one chunk, under its true number', () => {
    const property = fc.property(messyText, fc.boolean(), (text, prose) => {
      const lines = text.split('\n')
      const seen: string[] = []
      for (const { line, endLine, start, end } of splitFile(text, { prose })) {
        expect(text.slice(start, end)).to.equal(lines.slice(line - 1, endLine).join('\n'))
        seen.push(...lines.slice(line - 1, endLine))
      }
      expect(seen.filter((line) => line.trim())).to.eql(lines.filter((line) => line.trim()))
    })
    fc.assert(property, seeded(200))
  })

  it('leaves out one overlong line and keeps the rest', () => {
    const pieces = splitFile(`first\n${'A'.repeat(30_000)}\nlast`, { prose: false })
    expect(pieces.map(({ line }) => line)).to.eql([1, 3])
  })

  it('loses nothing of a long message', () => {
    const property = fc.property(messyText, (part) => {
      const text = part.repeat(5)
      const pieces = splitMessage(text).map(({ start, end }) => text.slice(start, end))
      expect(pieces.join('').replace(/\s/g, '')).to.equal(text.replace(/\s/g, ''))
      for (const piece of pieces) expect(piece.length).to.be.at.most(6000)
    })
    fc.assert(property, seeded(100))
  })
})
