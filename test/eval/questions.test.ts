import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { remember } from '../../src'
import { createContext } from '../../src/access/context'
import { evalCommits } from '../../src/actions/eval/eval-commits'
import { evalQuestions } from '../../src/actions/eval/eval-questions'
import { readQuestions } from '../../src/eval/questions'
import { knos } from '../support/cli'
import { scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'
import { scratchDir, scratchMachine } from '../support/scratch'

const jsonLines = (...records: object[]) => records.map((record) => JSON.stringify(record)).join('\n')

describe('scoring questions', () => {
  let project: ReturnType<typeof scratchProject>
  let sha: string
  const score = (...questions: object[]) => evalQuestions(project.owner, { content: jsonLines(...questions) })

  before(async () => {
    project = scratchProject({
      'docs/refunds.md': 'Refunds take nine days.\n',
      'docs/tax.md': 'Walnuts are exempt.\n',
    })
    sha = project.repo.commit('Drop the pigeon courier, which lost parcels', { 'docs/post.md': 'By van.\n' })
    await remember(project.owner, { fact: 'Invoices are numbered by quarter' })
  })

  it('finds a source by its path, folder, citation, short sha or words, and says which kind it needed', async () => {
    const scores = await score(
      { question: 'How long do refunds take?', expect: './docs/refunds.md:1' },
      { question: 'Are walnuts exempt?', expect: ['docs/'] },
      { question: 'Why did we drop the pigeon courier?', expect: [sha.slice(0, 7).toUpperCase()] },
      { question: 'How are invoices numbered?', expect: [{ says: 'BY  quarter' }] },
      { question: 'Which zeppelin orbits Neptune?', expect: [] },
    )
    expect(scores).to.deep.include({ questions: 5, alone: { knos: 5, plain: 4 }, misses: [], unknown: [] })
    expect(scores.without).to.eql({ commit: 4, file: 3, fact: 4 })
    expect(scores).not.to.have.property('withWordings')
  })

  it('lists each miss with what came instead, and each expected source that the memory lacks', async () => {
    const { alone, misses, unknown } = await score(
      { question: 'pigeon courier', expect: ['docs/post.md'] },
      { question: 'refunds', expect: [{ source: 'docs/refunds.md', says: 'ten days' }, 'docs/refund.md'] },
      { question: 'walnuts', expect: [] },
    )
    expect(alone).to.eql({ knos: 0, plain: 0 })
    expect(misses.map(({ question }) => question)).to.eql(['pigeon courier', 'refunds', 'walnuts'])
    expect(misses[0].got.join()).to.include(sha.slice(0, 7))
    expect(unknown).to.eql(['docs/refunds.md "ten days"', 'docs/refund.md'])
  })

  it('scores other wordings apart', async () => {
    const scores = await score({
      question: 'reimbursement wait',
      also: 'refunds take days',
      expect: 'docs/refunds.md',
    })
    expect(scores).to.deep.include({ alone: { knos: 0, plain: 0 }, withWordings: { knos: 1, plain: 1 } })
    expect(scores.misses[0]).to.include({ foundWithWordings: true })
  })

  it('exits 1 under --fail-under, and still prints the scores', async () => {
    const file = join(scratchDir(), 'questions.jsonl')
    writeFileSync(
      file,
      jsonLines({ question: 'refunds', expect: 'docs/refunds.md' }, { question: 'walnuts', expect: sha }),
    )
    const under = await knos(project.place, 'eval', file, '--fail-under', '51')
    expect(under.code).to.equal(1)
    expect(under.stderr).to.include('The score, 50%, is under 51%.')
    expect(under.stdout).to.match(/As asked +1 \(50%\).*Misses\n +walnuts/s)
    expect((await knos(project.place, 'eval', file, '--fail-under', '50%')).code).to.equal(0)
    expect((await knos(project.place, 'eval', file, '--fail-under', '0.8')).stderr).to.include(
      'from 1 to 100',
    )
  })
})

describe('a file of questions', () => {
  const good = '{"question": "Why?", "expect": "a.md"}'

  it('may be lines, an array or one spread-out object, however it was saved', () => {
    const spread = JSON.stringify({ ...JSON.parse(good), also: null }, null, 2)
    for (const content of [`\ufeff# Ours\r\n${good}\r\n\r\n`, `[\n${good}\n]`, spread])
      expect(readQuestions(content).records).to.eql([
        { question: 'Why?', expect: [{ source: 'a.md' }], also: [] },
      ])
  })

  it('has its unknown fields named', () => {
    expect(readQuestions(good.replace('{', '{"aslo": [], ')).ignoredFields).to.eql(['aslo'])
  })

  it('is refused with the place and the field that is wrong', async () => {
    for (const [content, message] of [
      ['', 'The file has no questions.'],
      [`${good}\n\n{"question": `, 'Line 3 is not valid JSON ('],
      [`[${good},]`, 'The file is not valid JSON ('],
      [`[${good}, 7]`, 'Item 2 is not a JSON object.'],
      ['{"question": "Why?"}', 'has no "expect"'],
      [`${good}\n{"question": " ", "expect": []}`, 'Line 2: "question" must be'],
      ['{"question": "Why?", "expect": [1234567]}', 'in quotes'],
      ['{"question": "Why?", "expect": [{"source": "a.md", "sayz": "b"}]}', '"expect" must be'],
      ['{"question": "Why?", "expect": [], "also": ["a", "b", "c", "d", "e"]}', 'up to 4'],
    ])
      expect((await failsWith('bad_file', () => readQuestions(content))).message).to.include(message)
  })
})

describe('replaying commits', () => {
  it('asks about each commit with only what came before it, and leaves nothing behind', async () => {
    const TMPDIR = scratchDir('tmp')
    const files = { 'façade.md': 'Refunds take nine days.\n', 'tax.md': 'Walnuts are exempt.\n' }
    const { owner, repo, machine } = scratchProject(files, scratchMachine({ TMPDIR }))
    await failsWith('no_commits', evalCommits(owner))
    repo.commit('Refunds take two days', { 'façade.md': 'Refunds take two days.\n' })
    const unforeseen = repo.commit('Mention marzipan', { 'tax.md': 'Walnuts and marzipan are exempt.\n' })
    repo.commit('Marzipan is not exempt', { 'tax.md': 'Walnuts are exempt.\n' })

    const scores = await evalCommits(owner)
    expect(scores).to.deep.include({ commits: 3, recall: { route: 2 / 3, search: 2 / 3, plain: 2 / 3 } })
    expect(scores.misses).to.eql([
      { sha: unforeseen, goal: 'Mention marzipan', changed: ['tax.md'], got: [] },
    ])
    expect(readdirSync(TMPDIR)).to.eql([])
    expect(existsSync(join(machine.home, '.knos'))).to.equal(false)

    const cwd = join(scratchDir(), 'shallow')
    repo.git('clone', '-q', '--depth=2', `file://${repo.root}`, cwd)
    expect(await evalCommits(createContext({ cwd, machine }))).to.include({ commits: 1 })
  })
})
