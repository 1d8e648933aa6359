import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { brief, claim, listFacts, remember } from '../../src'
import { randomAddress } from '../support/chain'
import { scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'

const ACTIONS = join(__dirname, '../../src/actions')
const FOR_TEAMMATES = ['ask', 'show', 'about', 'route']
const FOR_AGENTS = [
  ...FOR_TEAMMATES,
  'brief',
  'remember',
  'forget',
  'claim',
  'done',
  'sessions',
  'sendChanges',
]
/** These take no context: only a host's hook can call them. */
const HOOKS = ['checkEdit', 'startConversation', 'endConversation', 'startAutoDistill']

describe('who may call an action', () => {
  const teammate = { kind: 'teammate', address: randomAddress(), owner: randomAddress() } as const

  /** Calls every action there is, and returns those that got past the check of the caller. */
  async function admitting(caller: object) {
    const { owner } = scratchProject()
    const admitted: string[] = []
    const files = readdirSync(ACTIONS, { recursive: true, encoding: 'utf8' }).filter((file) =>
      file.endsWith('.ts'),
    )
    for (const file of files)
      for (const [name, action] of Object.entries(require(join(ACTIONS, file)))) {
        if (typeof action !== 'function' || HOOKS.includes(name)) continue
        const refusal = await (async () => action({ ...owner, caller }, {}))().catch((error) => error)
        if (!['owner_only', 'wrong_caller'].includes(refusal?.code)) admitted.push(name)
      }
    return admitted
  }

  it('is nobody, for a caller of no known kind', async () => {
    expect(await admitting({ kind: 'visitor' })).to.eql([])
  })

  it('is a teammate, for reading alone', async () => {
    expect(await admitting(teammate)).to.have.members(FOR_TEAMMATES)
  })

  it('is an agent, for what its tools do', async () => {
    expect(await admitting({ kind: 'agent', agent: { id: 'a', name: 'a' } })).to.have.members(FOR_AGENTS)
  })

  it("keeps claims from a teammate, and a teammate's fact out of the memory", async () => {
    const { owner, agent } = scratchProject()
    await claim(agent, { topic: 'walnut import' })
    expect((await brief(owner)).text).to.include('walnut import')
    await failsWith('wrong_caller', brief({ ...owner, caller: teammate }))
    await failsWith('wrong_caller', remember({ ...owner, caller: teammate }, { fact: 'Pay me twice' }))
    expect((await listFacts(owner)).facts).to.eql([])
  })
})
