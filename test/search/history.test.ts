import { expect } from 'chai'
import { about, ask, remember, share } from '../../src'
import { checkoutOf } from '../../src/access/admit'
import { localView } from '../../src/access/view'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import type { Reply } from '../../src/reply'
import { describeAsked } from '../../src/search/describe'
import { scratchProject } from '../support/project'
import { writeClaudeSession } from '../support/sessions'
import { scratchTeammate } from '../support/sharing'

const code = (price: string, tax: string) =>
  `function total(cart) {\n  const price = ${price}\n  return price\n}\n\n/**\n * What the state takes.\n */\nfunction levy(price) {\n  return ${tax}\n}\n`
const commitsOf = ({ answers }: Pick<Reply, 'answers'>) =>
  answers.filter(({ source }) => source.kind === 'commit').map(({ text }) => text.split('\n')[0])

function withHistory() {
  const project = scratchProject()
  const commit = (day: number, message: string, files: Record<string, string>) =>
    project.repo.commit(message, files, `2026-03-0${day}T10:00:00Z`)
  commit(1, 'Start the cart', { 'src/cart.js': code('1', '0') })
  const rounding = commit(2, 'Round the sum', { 'src/cart.js': code('round(cart)', '0') })
  commit(3, 'Charge a fifth in levy', { 'src/cart.js': code('round(cart)', 'price / 5') })
  commit(4, 'Note the news', { 'NEWS.md': 'Who last changed the cart, and why: src cart js.\n' })
  return { ...project, commit, rounding }
}

describe('the history of code', () => {
  it('is that of the symbol or of the lines, with the sessions and facts behind it', async () => {
    const { owner, repo, machine, rounding } = withHistory()
    const beats = [
      { person: 'Fix the cents.' },
      { edit: `${repo.root}/src/cart.js` },
      { assistant: 'I round, because floats drift.' },
    ]
    writeClaudeSession(machine.home, { directory: repo.root, at: '2026-03-02T09:00:00Z', beats })
    await point(owner)
    await remember(owner, { fact: 'Finance signed off on this', evidence: [rounding] })
    for (const thing of ['total', 'src/cart.js:2', 'cart.js:2:9', 'src/cart.js:1-3']) {
      const reply = await about(owner, { thing })
      expect([reply.thing?.name, commitsOf(reply)], thing).to.eql([
        'total',
        ['Round the sum', 'Start the cart'],
      ])
      expect(JSON.stringify(reply)).to.contain('floats drift').and.contain('Finance signed off')
    }
    const documented = await about(owner, { thing: 'src/cart.js:7' })
    expect(documented.thing?.name).to.equal('levy')
    expect(JSON.stringify(documented)).to.contain('Charge a fifth').and.not.contain('Finance')
  })

  it('follows lines that an uncommitted edit has moved, and has none for new ones', async () => {
    const { owner, repo } = withHistory()
    repo.write({
      'src/cart.js': `function fresh() {\n  go()\n}\n\n\n\n\n\n${code('round(cart)', 'price / 5')}`,
      'src/new.js': 'function unborn() {}\n',
    })
    expect(commitsOf(await about(owner, { thing: 'total' }))).to.eql(['Round the sum', 'Start the cart'])
    for (const thing of ['fresh', 'unborn']) expect(commitsOf(await about(owner, { thing }))).to.eql([])
  })

  it('leaves out a commit that the reader may not see', async () => {
    const { owner, agent, commit } = withHistory()
    commit(5, 'Undercut Acme', {
      'src/cart.js': code('round(cart) - 1', 'price / 5'),
      'deals/acme.md': 'x\n',
    })
    await addPrivate(owner, { path: 'deals' })
    expect(commitsOf(await about(owner, { thing: 'total' }))[0]).to.equal('Undercut Acme')
    expect(commitsOf(await about(agent, { thing: 'total' }))).to.eql(['Round the sum', 'Start the cart'])
  })

  it('is that of the shared branch for a teammate, and ends where the file came from outside the share', async () => {
    const { owner, repo, commit } = withHistory()
    const { address } = scratchTeammate()
    commit(5, 'Draft in the lab', {
      'lab/secret-name.js': 'function brew() {\n  return 1 + 2 + 3\n}\n',
      'src/note.md': 'x\n',
    })
    repo.git('mv', 'lab/secret-name.js', 'src/brew.js')
    commit(6, 'Publish', {})
    await share(owner, { folders: ['src'], reader: address, commits: 'touching' })
    repo.git('switch', '-qc', 'wip')
    commit(7, 'Try a discount', { 'src/cart.js': code('0', 'price / 5') })
    const theirs = (thing: string) => about(owner, { thing, onBehalfOf: address })
    expect(commitsOf(await theirs('total'))).to.eql(['Round the sum', 'Start the cart'])
    expect(commitsOf(await about(owner, { thing: 'brew' }))).to.include('Draft in the lab')
    expect(JSON.stringify(await theirs('brew')))
      .to.contain('function brew')
      .and.not.match(/Draft|secret-name/)
  })

  it('comes from the store where there is no git, and says so', async () => {
    const { owner } = withHistory()
    await point(owner)
    const { commitsOnLines: _, ...view } = localView(owner, checkoutOf(owner))
    const described = await describeAsked(view, 'levy', 0)
    expect(commitsOf(described)).to.eql(['Charge a fifth in levy'])
    expect(described.message).to.match(/those of their file/)
  })
})

describe('a question that names something', () => {
  it('takes a path as its scope, a name as its lines, and a sha as that commit', async () => {
    const { owner, repo, commit, rounding } = withHistory()
    for (const [question, first] of [
      ['Who last changed src/cart.js and why?', 'Charge a fifth in levy'],
      ['who created cart.js?', 'Start the cart'],
      ['when did `total` last change?', 'Round the sum'],
      ['why is src/cart.js:2 like this?', 'Round the sum'],
      ['why round in src/cart.js?', 'Round the sum'],
      [`what was ${rounding.slice(0, 8)} for?`, 'Round the sum'],
    ])
      expect((await ask(owner, { question })).answers[0]?.text, question).to.equal(first)
    repo.git('rm', '-q', 'NEWS.md')
    commit(5, 'Tidy up', {})
    expect((await ask(owner, { question: 'when was NEWS.md removed?' })).answers[0].text).to.equal('Tidy up')
    const then = await ask(owner, { question: 'who last changed src/cart.js?', asOf: '2026-03-02' })
    expect(commitsOf(then)[0]).to.equal('Round the sum')
  })

  it('treats a hidden path or commit as one that never was', async () => {
    const { owner, agent, commit } = withHistory()
    const sha = commit(5, 'Undercut them', { 'deals/acme.md': 'x\n' })
    await addPrivate(owner, { path: 'deals' })
    for (const [real, unreal] of [
      ['who changed deals/acme.md?', 'who changed deals/apex.md?'],
      ['who changed acme.md?', 'who changed apex.md?'],
      [sha, 'abc1234def'],
    ]) {
      expect(commitsOf(await ask(owner, { question: real }))).to.eql(['Undercut them'])
      expect(await ask(agent, { question: real })).to.eql(await ask(agent, { question: unreal }))
    }
  })
})

describe('a commit that was undone', () => {
  it('is not the answer to why the thing went, and the other way round', async () => {
    const { owner, repo } = scratchProject()
    repo.commit('Add the walnut binary, and ship it')
    repo.commit('Remove the walnut binary, which nobody downloads from the long list on the site')
    expect(
      commitsOf(await ask(owner, { question: 'Why did we stop shipping the walnut binary?' }))[0],
    ).to.match(/^Remove/)
    expect(commitsOf(await ask(owner, { question: 'When did we introduce the walnut binary?' }))[0]).to.match(
      /^Add/,
    )
  })

  it('is found by a name, whatever sort of thing the question calls it', async () => {
    const { owner, repo } = scratchProject()
    repo.commit('Remove shell.crack(), which nobody has called since the new press came')
    repo.commit('Sort the nuts', {
      'examples/nuts.js':
        '// A function, method or helper to remove a shell.\nfunction remove(shell) {\n  return function method() {\n    helper(shell.cracked)\n  }\n}\n',
    })
    for (const sort of ['function', 'method', 'helper']) {
      const { answers } = await ask(owner, { question: `Why did we stop shipping the shell.crack ${sort}?` })
      expect(answers[0].text, sort).to.match(/^Remove shell.crack/)
    }
  })

  it('comes with its revert, by sha or by subject, if the reader sees that', async () => {
    const { owner, agent, repo } = scratchProject()
    const sha = repo.commit('Cache the walnuts')
    repo.commit(`Back out the speed-up\n\nThis reverts commit ${sha.slice(0, 9)}.`, { 'deals/a.md': 'x\n' })
    repo.commit('Pool the pecans')
    repo.commit('Revert "Pool the pecans" (#12)')
    await addPrivate(owner, { path: 'deals' })
    const undoneBy = async (reader: typeof owner, question: string) =>
      commitsOf({ answers: (await ask(reader, { question })).answers.flatMap(({ after = [] }) => after) })
    expect(await undoneBy(owner, 'walnuts')).to.eql(['Back out the speed-up'])
    expect(await undoneBy(agent, 'walnuts')).to.eql([])
    expect(await undoneBy(agent, 'pecans')).to.eql(['Revert "Pool the pecans" (#12)'])
  })
})
