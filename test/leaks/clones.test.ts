import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import {
  about,
  addPrivate,
  ask,
  audit,
  type Context,
  point,
  remember,
  route,
  share,
  show,
  status,
  unshare,
} from '../../src'
import { randomAddress } from '../support/chain'
import { cloneFrom, publish, talk } from '../support/clones'
import { scratchProject } from '../support/project'
import { seeded } from '../support/property'
import { failsWith } from '../support/rejection'

const WORDS = ['queue', 'backup', 'retry', 'invoice', 'cache']
const sentence = fc
  .array(fc.constantFrom(...WORDS), { minLength: 2, maxLength: 5 })
  .map((words) => words.join(' '))
const sentences = fc.array(sentence, { minLength: 2, maxLength: 2 })

describe('a share, when other clones feed its memory', () => {
  const reader = randomAddress()
  const terms = { folders: ['src'], reader, sessions: true }

  async function sharedProject() {
    const first = scratchProject({ 'src/billing.md': 'The queue has a cache.\n', 'hr/pay.md': 'Pay\n' })
    const url = publish(first.repo)
    await point(first.owner)
    const { owner } = await share(first.owner, terms)
    const teammate: Context = { ...first.owner, caller: { kind: 'teammate', address: reader, owner } }
    const fork = () => {
      const clone = cloneFrom(first.owner, url)
      clone.repo.git('remote', 'set-url', 'origin', 'https://example.com/me/shop')
      return clone
    }
    return { ...first, url, teammate, fork }
  }
  const almonds = async (context: Context, onBehalfOf?: string) =>
    (await ask(context, { question: 'almond', limit: 50, onBehalfOf })).answers.map(
      ({ source }) => source.kind,
    )

  for (const way of ['a new clone', 'a joined memory'])
    it(`gives the same replies after ${way} as before, until it is made again`, async () => {
      const property = fc.asyncProperty(sentences, sentences, async (ours, theirs) => {
        const first = await sharedProject()
        const facts: string[] = []
        for (const [at, text] of ours.entries()) {
          first.repo.commit(text, { [`src/${at}.md`]: text })
          talk(first.owner, text)
          facts.push(
            (await remember(first.owner, { fact: `Keep the ${text}`, key: `key-${at}`, paths: ['src'] })).id,
          )
        }
        const session = talk(first.owner, 'Tune the queue')
        const replies = async () => {
          const all: object[] = [await about(first.teammate, { thing: 'src' })]
          for (const ref of [...facts, 'src/0.md', session.id]) all.push(await show(first.teammate, { ref }))
          for (const question of [...WORDS, 'almond'])
            all.push(
              await ask(first.teammate, { question, limit: 8 }),
              await route(first.teammate, { goal: question }),
            )
          return all
        }
        const before = await replies()
        expect(JSON.stringify(before)).to.include('Tune the queue').and.include('Keep the')

        const second = way === 'a new clone' ? cloneFrom(first.owner, first.url) : first.fork()
        for (const [at, text] of theirs.entries()) {
          second.repo.commit(`${text} almond`, { [`src/${at}.md`]: `${text} almond` })
          talk(second.owner, `${text} almond`)
          await remember(second.owner, { fact: `Drop the ${text} almond`, key: `key-${at}`, paths: ['src'] })
        }
        session.append(
          { person: 'Now the almond' },
          { edit: join(second.repo.root, 'src/0.md') },
          { person: 'And the almond here' },
          { edit: join(first.repo.root, 'src/0.md') },
        )
        await point(second.owner)
        if (way === 'a joined memory') await point(second.owner, { join: first.repo.root })
        expect(await almonds(first.agent)).to.include.members(['fact', 'session'])

        expect(await replies()).to.eql(before)
        expect(await almonds(second.agent, reader)).to.eql([])
        expect((await status(second.owner)).shares.map(({ state }) => state)).to.eql(['active'])

        await share(first.owner, terms)
        expect([...new Set(await almonds(first.teammate))]).to.have.members(['fact', 'session'])
        await share(second.owner, terms)
        expect(await almonds(first.teammate)).to.include.members(['file', 'commit'])
      })
      await fc.assert(property, { ...seeded(1), endOnFailure: true })
    }).timeout(0)

  it('serves nothing once its own clone is gone, until it is made in another', async () => {
    const first = await sharedProject()
    const second = cloneFrom(first.owner, first.url)
    await point(second.owner)
    const asked = async () => (await ask(first.teammate, { question: 'queue' })).status
    expect(await asked()).to.equal('answered')
    rmSync(first.repo.root, { recursive: true })
    expect(await asked()).to.equal('not_shared')
    expect((await status(second.owner)).shares[0].warning).to.include('clone that it was made in is gone')
    await share(second.owner, terms)
    expect(await asked()).to.equal('answered')
  })

  it('is not opened by an exemption of the other memory, and no join or split strands a grant', async () => {
    const first = await sharedProject()
    first.repo.commit('Add a key', { 'src/test.key': 'almond\n' })
    const fork = first.fork()
    await addPrivate(fork.owner, { path: '!*.key' })
    const other = randomAddress()
    await share(fork.owner, { folders: ['src'], reader: other })
    await ask(fork.owner, { question: 'who read the queue', onBehalfOf: other })
    await failsWith('both_shared', point(fork.owner, { join: first.repo.root }))

    await unshare(fork.owner, { folders: ['src'], reader: other })
    expect((await point(fork.owner, { join: first.repo.root })).moved?.exemptionsLeft).to.eql(['!*.key'])
    expect([await almonds(first.owner), await almonds(first.teammate)]).to.eql([['file'], []])
    expect(JSON.stringify(await audit(first.owner, {}))).to.include('who read the queue')
    await failsWith('still_shared', point(first.owner, { split: true }))
  })
})
