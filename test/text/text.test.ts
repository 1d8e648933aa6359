import { expect } from 'chai'
import fc from 'fast-check'
import { decodeText } from '../../src/text/decode'
import { counted, oneLine } from '../../src/text/phrases'
import { printable, printableJson } from '../../src/text/printable'
import { flagTerms, impactsOf } from '../../src/text/terms'
import { DAY, isoTime, parseMoment, readDuration } from '../../src/text/time'
import { stemsOf, wordsOf } from '../../src/text/words'
import { messyText, seeded } from '../support/property'
import { failsWith } from '../support/rejection'

describe('decoding a file', () => {
  it('gives the same text however it was saved', () => {
    const line = fc.stringMatching(/^[a-z]{8,20} (é|ü|ñ)?[a-z ]{4,20}$/)
    const property = fc.property(fc.array(line, { minLength: 1 }), (lines) => {
      const text = `${lines.join('\n')}\n`
      const little = Buffer.from(`\ufeff${text}`, 'utf16le')
      const saved = [
        ...[text, `\ufeff${text}`, text.replaceAll('\n', '\r\n'), text.replaceAll('\n', '\r')].map((form) =>
          Buffer.from(form),
        ),
        ...[little, little.subarray(2), Buffer.from(little).swap16(), Buffer.from(text, 'latin1')],
      ]
      for (const bytes of saved) expect(decodeText(bytes)).to.equal(text)
    })
    fc.assert(property, seeded(100))
  })

  it('reads the quotes of Windows-1252', () => {
    expect(decodeText(Buffer.from([0x93, 0x68, 0x69, 0x94]))).to.equal('“hi”')
  })

  it('keeps the accents of UTF-8 that has one stray byte', () => {
    expect(decodeText(Buffer.concat([Buffer.from('café crème '), Buffer.from([0xff])]))).to.contain(
      'café crème',
    )
  })

  it('takes a file with NUL bytes for binary', () => {
    expect(decodeText(Buffer.from([0x89, 0x50, 0, 0, 0, 1, 2, 3]))).to.equal(undefined)
  })
})

describe('printable text', () => {
  it('drops colour, title and clipboard sequences, and keeps the words', () => {
    expect(printable('\x1b[31mred\x1b[0m \x1b]52;c;aGk=\x07and\r\u202e plain\n')).to.equal('red and plain\n')
  })

  it('never holds a control code, while JSON keeps every character', () => {
    const hasControl = (text: string) => /[^\P{Cc}\n\t]/u.test(text)
    const property = fc.property(messyText, (text) => {
      expect(hasControl(printable(text)) || hasControl(printableJson(text))).to.equal(false)
      expect(JSON.parse(printableJson(text))).to.equal(text)
    })
    fc.assert(property, seeded(200))
  })

  it('counts and shortens for people', () => {
    expect([counted(1, 'file'), counted(12_000, 'file'), oneLine('a\n b c d', 5)]).to.eql([
      '1 file',
      '12,000 files',
      'a b …',
    ])
  })
})

describe('words', () => {
  it('keeps an identifier whole and in parts, whatever its style', () => {
    expect(wordsOf('refreshAccessGrant')).to.eql(wordsOf('REFRESH_ACCESS_GRANT'))
    expect(stemsOf('parseHTTPHeaders')).to.eql(['pars', 'http', 'header'])
  })

  it('ignores case, accents in either form, and stop words', () => {
    expect(stemsOf('the Café')).to.eql(stemsOf('cafe\u0301'))
    expect(stemsOf('what is it')).to.eql([])
  })

  it('tells flags apart by case, and not from hyphens', () => {
    expect(flagTerms('use -u or `-U`, not well-known --no-ignore')).to.eql([
      'flag_u',
      'flag__u',
      'flag_noignore',
    ])
  })

  it('files each term once, as one token of the index', () => {
    const property = fc.property(messyText, (text) => {
      const terms = impactsOf({ text, title: '' }).flat()
      expect(new Set(terms).size).to.equal(terms.length)
      for (const term of terms) expect(term).to.match(/^[a-z\d_\u0080-\uffff]+$/)
    })
    fc.assert(property, seeded(300))
  })
})

describe('dates', () => {
  const now = Date.parse('2026-08-19T12:00:00Z')

  it('reads a day as its start or its end, and a span as time ago', () => {
    expect(isoTime(parseMoment(' 2026-08-01 ', { now, edge: 'start' }))).to.equal('2026-08-01T00:00:00Z')
    expect(isoTime(parseMoment('2026-08-01', { now, edge: 'end' }))).to.equal('2026-08-01T23:59:59Z')
    expect(isoTime(parseMoment('2026-08-01T09:00+02:00', { now, edge: 'start' }))).to.equal(
      '2026-08-01T07:00:00Z',
    )
    expect(parseMoment('2 weeks ago', { now, edge: 'start' })).to.equal(now - 14 * DAY)
  })

  for (const typed of ['01/02/2026', '2026-02-30', '2026-13-01', 'soon', '', '999999999y'])
    it(`refuses "${typed}"`, () => failsWith('bad_date', () => parseMoment(typed, { now, edge: 'start' })))

  it('reads back any time that it wrote, and any whole number of days', () => {
    const property = fc.property(fc.nat(4e9), fc.nat(9999), (seconds, days) => {
      expect(parseMoment(isoTime(seconds * 1000), { now, edge: 'start' })).to.equal(seconds * 1000)
      expect(readDuration(`${days}d`)).to.equal(days * DAY)
    })
    fc.assert(property, seeded(200))
  })
})
