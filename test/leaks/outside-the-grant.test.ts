import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { about, ask, type Context, remember, share, show } from '../../src'
import { randomAddress } from '../support/chain'
import { scratchProject } from '../support/project'

describe('what lies outside a grant', () => {
  const reader = randomAddress()

  /** Shares `src`, and returns the project with the teammate's two ways in. */
  async function shared(files: Record<string, string>) {
    const project = scratchProject(files)
    const { owner } = await share(project.owner, { folders: ['src'], reader })
    const teammate: Context = { ...project.owner, caller: { kind: 'teammate', address: reader, owner } }
    const ways = [
      [teammate, {}],
      [project.agent, { onBehalfOf: reader }],
    ] as const
    return { ...project, teammate, ways }
  }

  it('does not make a fact stale by superseding the one that it cites', async () => {
    const { owner, teammate } = await shared({ 'src/a.md': 'Notes\n', 'hr/pay.md': 'Pay\n' })
    const basis = await remember(owner, { fact: 'Invoices go out monthly', paths: ['src'] })
    await remember(owner, { fact: 'Reminders follow a week later', paths: ['src'], evidence: [basis.id] })
    const reasonFor = async (context: Context) =>
      (await ask(context, { question: 'reminders' })).answers[0].staleReason

    const hidden = await remember(owner, {
      fact: 'Billing has moved to HR',
      paths: ['hr'],
      supersedes: basis.id,
    })
    expect(await reasonFor(owner)).to.include('was superseded')
    expect(await reasonFor(teammate)).to.equal(undefined)

    await remember(owner, { fact: 'Bills are sent weekly', paths: ['src'], supersedes: hidden.id })
    expect(await reasonFor(teammate)).to.include('was superseded')
  })

  it('cannot be guessed from a path through a worktree or a link', async () => {
    const { repo, owner, ways } = await shared({ 'src/a.md': 'Walnuts\n', '.gitignore': '.worktrees\n' })
    repo.git('worktree', 'add', '-q', '.worktrees/layoffs')
    symlinkSync('src', join(repo.root, 'merger'))
    expect((await show(owner, { ref: '.worktrees/layoffs/src/a.md' })).status).to.equal('answered')
    for (const [context, route] of ways) {
      expect((await show(context, { ref: './src/a.md', ...route })).status).to.equal('answered')
      for (const [right, wrong] of [
        ['.worktrees/layoffs/src/a.md', '.worktrees/hiring/src/a.md'],
        ['.worktrees/layoffs', '.worktrees/hiring'],
        ['merger/a.md', 'split/a.md'],
      ]) {
        const replies = (path: string) =>
          Promise.all([
            show(context, { ref: path, ...route }),
            about(context, { thing: path, ...route }),
            ask(context, { question: 'walnuts', path, ...route }),
          ])
        expect(await replies(right)).to.eql(await replies(wrong))
      }
    }
  })

  it('does not pick the answer by making a word common', async () => {
    const { repo, owner, teammate } = await shared({ 'src/a.md': 'walnut\n', 'src/b.md': 'almond\n' })
    const best = async (context: Context) =>
      (await ask(context, { question: 'walnut almond', path: 'src', limit: 1 })).answers[0].text
    const first = await best(teammate)
    for (const [word, copies] of [
      ['walnut', 3],
      ['almond', 9],
    ] as const) {
      repo.commit(
        'Add notes',
        Object.fromEntries(Array.from({ length: copies }, (_, at) => [`hr/${copies}-${at}.md`, word])),
      )
      expect(await best(owner)).not.to.equal(word)
      expect(await best(teammate)).to.equal(first)
    }
  })

  it('does not tie two shared files together through a name that one of them had there', async () => {
    const { repo, owner, teammate } = await shared({
      'src/a.md': 'Walnuts are counted.\n',
      'src/x.md': 'X\n',
      'src/y.md': 'Y\n',
    })
    await remember(owner, { fact: 'Count them twice', paths: ['src/a.md'] })
    repo.commit('Take it away', { 'src/a.md': null, 'hr/a.md': 'Walnuts are counted.\n' })
    repo.commit('Bring it back', { 'hr/a.md': null, 'src/b.md': 'Walnuts are counted.\n' })
    const texts = async (context: Context) =>
      (await about(context, { thing: 'src/b.md' })).answers.map(({ text }) => text)
    expect(await texts(owner)).to.include('Count them twice')
    expect(await texts(teammate))
      .to.include('Walnuts are counted.')
      .and.not.include('Count them twice')
  })
})
