import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { point } from '../../src/actions/point'
import { addToWorkspace } from '../../src/actions/workspaces/add-to-workspace'
import { writeClaudeSession } from '../support/sessions'
import { shopFolder } from './shop'

// The two repos grow alike, so that their stores give the same numbers to different passages.
describe('a search of several memories', () => {
  const { machine, above, api, web } = shopFolder()
  const answersTo = async (question: string, also?: string[]) =>
    (await ask(web.agent, { question, also })).answers

  before(async () => {
    for (const [repo, status] of [
      [api, 503],
      [web, 504],
    ] as const) {
      repo.commit(`Cache the voucher list for ${status} seconds`, { 'cache.txt': `${status}\n` })
      repo.git('revert', '--no-edit', 'HEAD')
      writeClaudeSession(machine.home, {
        directory: repo.root,
        beats: [
          { person: 'Add a deadline to uploads' },
          { assistant: `I suggest that a stalled upload returns ${status - 100}. Shall I go ahead?` },
          { person: `No. ${status}, because the balancer retries it.` },
        ],
      })
      await point(repo.owner)
    }
    await addToWorkspace(above.owner, { name: 'shop' })
  })
  after(() => above.owner.close())

  it("keeps each one's answer when wordings are fused", async () => {
    const answers = await answersTo('deploy with care', ['deploy carefully'])
    expect(answers.map(({ source }) => source.repo)).to.eql(['web', 'api'])
  })

  it('gives each commit its own revert', async () => {
    const cached = (await answersTo('cache the voucher list')).filter(({ text }) => text.startsWith('Cache'))
    expect(cached.map(({ text, after }) => [text.match(/\d+/)[0], after?.[0].text.match(/\d+/)[0]])).to.eql([
      ['504', '504'],
      ['503', '503'],
    ])
  })

  it('gives each proposal its own reply', async () => {
    const told = (await answersTo('stalled upload returns')).map((answer) =>
      [...(answer.before ?? []), answer, ...(answer.after ?? [])].map(({ text }) => text).join(' '),
    )
    expect(told.find((text) => text.includes('403'))).to.include('No. 503')
    expect(told.find((text) => text.includes('404'))).to.include('No. 504')
  })
})
