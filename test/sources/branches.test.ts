import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { addPrivate, ask, remember, share, show, status } from '../../src'
import { checkoutOf, type LocalContext } from '../../src/access/admit'
import { mergeProject } from '../../src/clones/merge-project'
import { randomAddress } from '../support/chain'
import { scratchProject, textsOf } from '../support/project'
import { repoAt } from '../support/repo'
import { scratchDir } from '../support/scratch'

describe('a commit that the current branch lacks', () => {
  it('names its branch and comes after what this branch has, in each worktree', async () => {
    const { repo, owner, agent } = scratchProject()
    repo.commit('Use the Postgres queue for jobs, since it is there already')
    const side = repoAt(join(scratchDir(), 'side'))
    repo.git('worktree', 'add', '-q', '-b', 'try/kafka', side.root)
    side.commit('Use the Kafka queue', {}, '2026-02-01T00:00:00Z')
    const sources = async (cwd: string) =>
      (await ask({ ...agent, cwd }, { question: 'which queue do we use?' })).answers.map(
        ({ text, source }) => [text.split(' ')[2], source.branch, /\((.*)\)/.exec(source.label)?.[1]],
      )
    const postgres = ['Postgres', undefined, undefined]
    expect(await sources(repo.root)).to.eql([
      postgres,
      ['Kafka', 'try/kafka', 'on try/kafka, not this branch'],
    ])
    expect(await sources(side.root)).to.eql([['Kafka', undefined, undefined], postgres])
    await addPrivate(owner, { path: 'try/kafka' })
    expect((await sources(repo.root))[1]).to.eql(['Kafka', undefined, 'on another branch, not this branch'])
    repo.git('merge', '-q', 'try/kafka')
    expect((await sources(repo.root))[0]).to.eql(['Kafka', undefined, undefined])
  })
})

describe('a branch that was squashed and deleted', () => {
  async function onFeature() {
    const project = scratchProject({ 'src/queue.md': 'One\nTwo\nThree\n' })
    project.repo.git('switch', '-qc', 'feature')
    const reason = project.repo.commit('Drop Redis for its walnut licence', {
      'src/queue.md': 'One\nTwo\nThree\nFour\n',
    })
    expect(await textsOf(project.agent, 'walnut')).to.have.length(1)
    return { ...project, reason }
  }

  it('keeps its commits for the owner and agents, tied to the squash, but not what was amended away', async () => {
    const { repo, owner, agent, reason } = await onFeature()
    const reader = randomAddress()
    await remember(agent, { fact: 'Pecans need no Redis', evidence: [reason] })
    repo.commit('Mention the almond', { 'src/new.md': 'New\n' })
    expect(await textsOf(agent, 'almond')).to.have.length(1)
    repo.git('commit', '-q', '--amend', '-m', 'Mention the hazelnut')
    repo.git('switch', '-q', 'main')
    repo.commit('Go on', { 'src/queue.md': 'Once\nTwo\nThree\n' })
    repo.git('merge', '-q', '--squash', 'feature')
    const squash = repo.commit('Change the queue (#12)')
    repo.git('branch', '-D', 'feature')

    const [{ source }] = (await ask(agent, { question: 'walnut' })).answers
    expect(source).to.include({ ref: reason, squashedInto: squash })
    expect(await textsOf(agent, 'almond')).to.eql([])
    const [{ evidence }] = (await ask(agent, { question: 'pecans' })).answers
    expect((await show(agent, { ref: evidence[0].ref })).status).to.equal('answered')
    expect((await show(agent, { ref: squash })).answers[0].before.map(({ text }) => text)).to.eql([
      'Drop Redis for its walnut licence',
      'Mention the hazelnut',
    ])

    await share(owner, { folders: ['.'], reader })
    const shared = async (question: string) => (await ask(owner, { question, onBehalfOf: reader })).status
    expect([await shared('queue'), await shared('walnut')]).to.eql(['answered', 'nothing'])

    const elsewhere = { ...scratchProject().owner, cwd: repo.root }
    await mergeProject(checkoutOf(elsewhere as LocalContext), checkoutOf(owner as LocalContext))
    expect(await textsOf(elsewhere, 'walnut')).to.have.length(1)
    repo.git('reset', '-q', '--hard', 'HEAD^')
    expect(await textsOf(agent, 'walnut')).to.eql([])
  })

  it('is gone until its squash is pulled', async () => {
    const { repo, agent } = await onFeature()
    repo.git('switch', '-q', 'main')
    repo.git('branch', '-D', 'feature')
    expect(await textsOf(agent, 'walnut')).to.eql([])
    repo.commit('Do something else', { 'src/queue.md': 'Once\nTwo\nThree\n' })
    expect(await textsOf(agent, 'walnut')).to.eql([])
    repo.commit('Change the queue (#12)', { 'src/queue.md': 'Once\nTwo\nThree\nFour\n' })
    expect(await textsOf(agent, 'walnut')).to.have.length(1)
  })

  it('is not what a reworded commit on a renamed branch is taken for', async () => {
    const { repo, agent } = await onFeature()
    repo.git('commit', '-q', '--amend', '-m', 'Drop Redis')
    repo.git('branch', '-m', 'renamed')
    expect(await textsOf(agent, 'redis')).to.eql(['Drop Redis'])
  })
})

describe('a worktree that was removed', () => {
  it('leaves no rows after the next question, whether or not git was told', async () => {
    const { repo, owner } = scratchProject()
    const warm = async () => {
      await textsOf(owner, 'shop')
      return (await status(owner)).tiers.warm
    }
    const alone = await warm()
    for (const remove of [
      (root) => repo.git('worktree', 'remove', '--force', root),
      (root) => rmSync(root, { recursive: true }),
    ]) {
      const side = repoAt(join(scratchDir(), 'side'))
      repo.git('worktree', 'add', '-q', '--detach', side.root)
      side.write({ 'draft.md': 'Walnuts\n' })
      await textsOf({ ...owner, cwd: side.root }, 'walnuts')
      expect(await warm()).to.equal(alone + 1)
      remove(side.root)
      expect(await warm()).to.equal(alone)
    }
  })
})
