import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { show } from '../../src/actions/show'
import { scratchProject } from '../support/project'

describe('showing', () => {
  const guide = '# One\n\nfirst\n\n# Two\n\nwalnut\n\n# Three\n\nlast\n'

  it('gives an answer with the passages around it', async () => {
    const { owner } = scratchProject({ 'a.md': guide })
    const [found] = (await ask(owner, { question: 'walnut' })).answers
    const [answer] = (await show(owner, { ref: found?.id ?? '' })).answers
    expect([answer?.before?.[0]?.source.ref, answer?.source.ref, answer?.after?.[0]?.source.ref]).to.eql([
      'a.md:1',
      'a.md:5',
      'a.md:9',
    ])
  })

  it('gives just a range of lines, or the section around one line', async () => {
    const { owner } = scratchProject({ 'a.md': guide })
    const lines = async (ref: string) =>
      (await show(owner, { ref })).answers.map(({ source, text }) => [source.ref, text])
    expect(await lines('a.md:3-5')).to.eql([
      ['a.md:3', 'first'],
      ['a.md:5', '# Two'],
    ])
    expect(await lines('a.md:7')).to.eql([['a.md:5', '# Two\n\nwalnut']])
    expect(await lines('a.md:4')).to.eql([['a.md:1', '# One\n\nfirst']])
    for (const ref of ['a.md:99', '../a.md', '/etc/passwd', 'a\0b']) expect(await lines(ref), ref).to.eql([])
  })

  it('gives the whole definition of a symbol, and a commit by its sha', async () => {
    const code = `function walnut() {\n${'  work()\n'.repeat(12)}}`
    const { repo, owner } = scratchProject({ 'a.js': `// header\n${code}\n// footer\n` })
    const [symbol] = (await ask(owner, { question: 'walnut', sources: ['symbol'] })).answers
    expect((await show(owner, { ref: symbol?.id ?? '' })).answers[0]?.text).to.equal(code)
    expect((await show(owner, { ref: repo.git('rev-parse', '--short', 'HEAD') })).answers[0]?.text).to.equal(
      'Start the project',
    )
  })

  it('says where to go on in a file that does not fit', async () => {
    const { owner } = scratchProject({ 'a.txt': `${'word '.repeat(15)}\n`.repeat(1000) })
    const first = await show(owner, { ref: 'a.txt' })
    const second = await show(owner, { ref: first.next ?? '' })
    expect([...first.answers, ...second.answers].flatMap(({ text }) => text.split('\n'))).to.have.length(1000)
  })
})
