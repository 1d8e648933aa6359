import { expect } from 'chai'
import type { Context } from '../../src/access/context'
import { ask } from '../../src/actions/ask'
import { restoreFact } from '../../src/actions/facts/restore-fact'
import { forget } from '../../src/actions/forget'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { purge } from '../../src/actions/purge'
import { share } from '../../src/actions/sharing/share'
import { randomAddress } from '../support/chain'
import { scratchProject, textsOf } from '../support/project'
import { fakeToken } from '../support/property'
import { failsWith } from '../support/rejection'
import { filesHolding } from '../support/store-files'

const WORD = 'zyxquokk'

function isOnDisk(owner: Context) {
  owner.close()
  return filesHolding(owner.machine, WORD).length > 0
}

describe('private text that git no longer has', () => {
  const secret = `${WORD} ${fakeToken()}`
  const commits: Record<string, [message: string, files: Record<string, string>]> = {
    'a message': [secret, {}],
    'a message about a marked path': [WORD, { 'hr/pay.md': 'x' }],
    'a file, on a shared branch too': ['Configure', { 'src/a.txt': secret }],
  }

  for (const [where, [message, files]] of Object.entries(commits))
    it(`is erased by the next question, from ${where}`, async () => {
      const { repo, owner, agent } = scratchProject({ 'src/b.txt': 'b' })
      const onBehalfOf = randomAddress()
      await addPrivate(owner, { path: 'hr' })
      await share(owner, { folders: ['src'], reader: onBehalfOf })
      const sha = repo.commit(message, files)
      await ask(owner, { question: 'anything', onBehalfOf })
      expect(isOnDisk(owner)).to.equal(true)

      repo.git('reset', '-q', '--hard', 'HEAD^')
      await textsOf(agent, 'anything')
      expect(isOnDisk(owner)).to.equal(false)
      repo.git('reset', '-q', '--hard', sha)
      expect([(await textsOf(owner, WORD)).length, await textsOf(agent, WORD)]).to.eql([1, []])
    })

  it('is erased when a later rule makes it private, and by `point` if it was never committed', async () => {
    const { repo, owner } = scratchProject()
    repo.commit(WORD, { 'hr/pay.md': 'x' })
    await point(owner)
    repo.git('commit', '-q', '--amend', '-m', 'Pay')
    await point(owner)
    expect(isOnDisk(owner)).to.equal(true)
    await addPrivate(owner, { path: 'hr' })
    await textsOf(owner, 'anything')
    expect(isOnDisk(owner)).to.equal(false)

    for (const text of [secret, 'nothing']) {
      repo.write({ 'notes.txt': text })
      await point(owner)
      expect(isOnDisk(owner)).to.equal(text === secret)
    }
  })
})

describe("a commit's sha", () => {
  const LONG = `${WORD} begins\n\n${'filler '.repeat(1000)}\n\n${WORD} ends`

  it('forgets and restores all of a long message', async () => {
    const { repo, owner, agent } = scratchProject()
    const sha = repo.commit(LONG)
    await point(owner)
    const forgotten = await forget(agent, { id: sha.slice(0, 8) })
    expect(await textsOf(owner, WORD)).to.eql([])
    await restoreFact(owner, forgotten)
    expect(await textsOf(owner, WORD)).to.have.length(2)
  })

  for (const place of ['on a branch', 'amended away', 'collected by git', 'not yet read'])
    it(`purges a commit that is ${place}`, async () => {
      const { repo, owner } = scratchProject()
      const sha = repo.commit(LONG)
      if (place !== 'not yet read') await point(owner)
      if (/amended|collected/.test(place)) repo.git('commit', '-q', '--amend', '--allow-empty', '-m', 'Clean')
      if (/collected/.test(place)) {
        repo.git('reflog', 'expire', '--expire=now', '--all')
        repo.git('gc', '-q', '--prune=now')
      }
      if (place !== 'not yet read') await point(owner)
      expect((await purge(owner, { id: sha.slice(0, 7) })).status).to.equal('purged')
      await point(owner)
      expect(isOnDisk(owner)).to.equal(false)
      await failsWith('unknown_id', purge(owner, { id: 'abcdef0' }))
    })
})
