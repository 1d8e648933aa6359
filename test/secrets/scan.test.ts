import { expect } from 'chai'
import fc from 'fast-check'
import { findLabels } from '../../src/secrets/labels'
import { lead, matchesIn, scanText } from '../../src/secrets/scan'
import { seeded } from '../support/property'

describe('a scan', () => {
  it('finds what a global search finds, in any case and script, and at either end of a text', () => {
    const source = 'pwd?|l[öo]sen|парол[ья]|키|aaa+|key(?:_base)?'
    const sought = lead(source.split('|'), new RegExp(source, 'iy'))
    const parts = fc.constantFrom(
      ...'p W pw d LÖ lo sen ПАРОЛ парол Ь 키 a aa key _base $ 🙂'.split(' '),
      ' ',
    )
    const placed = ({ 0: text, index }: RegExpMatchArray) => [text, index]
    fc.assert(
      fc.property(fc.array(parts, { maxLength: 30 }), (chosen) => {
        const text = chosen.join('')
        const expected = [...text.matchAll(new RegExp(source, 'gi'))]
        expect(matchesIn(scanText(text), sought).map(placed)).to.eql(expected.map(placed))
      }),
      seeded(500),
    )
  })

  it('finds labels whose start is short, optional or accented', () => {
    const labels = ['PW', 'clé', 'MẬT KHẨU', 'Şifre', 'ΚΩΔΙΚΌΣ', '密碼', 'كلمة السر', '키']
    expect(findLabels(scanText(labels.join(' '))).map(({ word }) => word)).to.eql(labels)
  })
})
