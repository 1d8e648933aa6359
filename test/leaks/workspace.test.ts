import { expect } from 'chai'
import type { Context } from '../../src/access/context'
import { about } from '../../src/actions/about'
import { brief } from '../../src/actions/agents/brief'
import { ask } from '../../src/actions/ask'
import { promoteFact } from '../../src/actions/facts/promote-fact'
import { forget } from '../../src/actions/forget'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { share } from '../../src/actions/sharing/share'
import { show } from '../../src/actions/show'
import { addToWorkspace } from '../../src/actions/workspaces/add-to-workspace'
import { randomAddress } from '../support/chain'
import { textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import type { Beat } from '../support/sessions'
import { writeClaudeSession } from '../support/sessions'
import { shopFolder } from '../workspaces/shop'

describe('what a workspace keeps apart', () => {
  const { machine, above, api, web } = shopFolder({ api: { 'pay/rates.md': 'The quokka rate is nine.\n' } })
  const reader = randomAddress()
  const WORDS = ['quokka', 'wombat', 'numbat', 'bilby', 'dingo', 'potoroo']

  /** Which of the words show anywhere in what a caller gets. */
  async function seenBy(context: Context, route: { onBehalfOf?: string } = {}) {
    const replies: unknown[] = route.onBehalfOf ? [] : [await brief(context, { budget: 8000 })]
    for (const word of WORDS) {
      const { answers } = await ask(context, { question: word, ...route })
      const described = await about(context, { thing: word, ...route })
      replies.push(answers, described.answers)
      for (const { id } of answers) replies.push(await show(context, { ref: id, ...route }))
    }
    for (const ref of ['api/pay/rates.md', 'pay/rates.md'])
      replies.push(await show(context, { ref, ...route }))
    return WORDS.filter((word) => JSON.stringify(replies).includes(word))
  }

  before(async () => {
    const session = (directory: string, ...beats: Beat[]) =>
      writeClaudeSession(machine.home, { directory, beats })
    session(
      web.root,
      { person: 'Copy the wombat rate' },
      { read: '../api/pay/rates.md' },
      { edit: 'src/cart.md' },
      { assistant: 'Done.' },
      { person: 'Now round the numbat' },
      { edit: 'src/cart.md' },
    )
    session(
      above.root,
      { person: 'Look at the rates' },
      { read: 'api/pay/rates.md' },
      { assistant: 'Seen.' },
      { person: 'Put the bilby in the cart' },
      { edit: 'web/src/cart.md' },
    )
    session(web.root, { person: 'Colour the potoroo' }, { edit: 'src/cart.md' }, { assistant: 'Coloured.' })
    for (const { owner } of [api, web]) await point(owner)
    await addToWorkspace(above.owner, { name: 'shop' })
    await remember(web.agent, { fact: 'The dingo is in pay/rates.md', workspace: true })
    await share(web.owner, { folders: ['.'], reader, sessions: true })
  })
  after(() => above.owner.close())

  it("shows a teammate of one repo nothing of another, nor a session that touched both, nor the workspace's facts", async () => {
    expect(await seenBy(web.agent)).to.eql(WORDS)
    expect(await seenBy(web.agent, { onBehalfOf: reader })).to.eql(['potoroo'])
  })

  it("applies one repo's private rule to agents in every repo, and to what its siblings' memories hold", async () => {
    await addPrivate(api.owner, { path: 'pay' })
    for (const { agent } of [web, api, above]) expect(await seenBy(agent), agent.cwd).to.eql(['potoroo'])
    expect(await seenBy(web.owner)).to.eql(WORDS)
  })

  it('keeps a private fact in its repo', async () => {
    const { id } = await remember(api.owner, { fact: 'Rates rise in May', paths: ['pay/rates.md'] })
    await failsWith('private_fact', promoteFact(api.owner, { id }))
  })

  it('forgets and purges a turn in every repo that has it', async () => {
    const both = (text: string) =>
      writeClaudeSession(machine.home, {
        directory: above.root,
        beats: [{ person: text }, { edit: 'web/src/cart.md' }, { edit: 'api/src/orders.md' }],
      })
    for (const [word, withdraw] of [
      ['galah', forget],
      ['kookaburra', purge],
    ] as const) {
      both(`Wire up the ${word}`)
      const { answers } = await ask(web.agent, { question: word })
      expect(answers).to.have.length(1)
      await withdraw(web.owner, { id: answers[0].id })
      expect(await textsOf(api.agent, word)).to.eql([])
    }
  })
})
