import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import { checkoutOf } from '../../src/access/admit'
import { ask } from '../../src/actions/ask'
import { answerBuyer } from '../../src/actions/selling/answer-buyer'
import { TOOLS } from '../../src/mcp/tools'
import { adoptRepo } from '../../src/project/identity'
import { serve } from '../../src/server/serve'
import type { Agent } from '../support/mcp'
import { connectAgent, signInTeammate } from '../support/mcp'
import { seeded } from '../support/property'
import { oracleFor } from './oracle'
import { build, PATHS, type Plant, rareWorlds, type World, worlds } from './world'

const UNKNOWN_ID = '0123456789abcdef'
const withTypo = (word: string) => `${word.slice(0, 5)}${word.slice(6)}`

async function setUp(world: World) {
  const built = await build(world)
  const client = await connectAgent(built.agent)
  const called = new Set<string>()
  const ids = new Map<string, string>()
  for (const { word } of built.plants) {
    const [answer] = (await ask(built.owner, { question: word })).answers
    if (answer) ids.set(word, answer.id)
  }

  /** A reader whose every reply is searched for what it must not know. */
  const reader = (
    sees: (plant: Plant) => boolean,
    hidesPath: (path: string) => boolean,
    { call: send }: Agent = client,
    route: object = {},
  ) => {
    const hidden = built.plants.filter((plant) => !sees(plant))
    const seen = built.plants.filter(sees)
    // A visible text may itself name a path that is out of reach.
    const paths = [...PATHS, world.rename.to].filter(
      (path) => hidesPath(path) && !seen.some(({ aside }) => aside === path),
    )
    const secrets = [...hidden.flatMap(({ word }) => [word, ids.get(word) ?? word]), ...paths]
    const scan = <Result>(what: string, result: Result) => {
      // A topic is named in the words that the caller gave.
      const text = JSON.stringify(result).replace(/"kind":"topic","name":"[^"]*"/, '')
      // An error may repeat the id that the caller gave.
      const leaked = secrets.filter((secret) => text.includes(secret) && !what.includes(`["${secret}"]`))
      expect(leaked, `${what} gave ${text}`).to.eql([])
      return result
    }
    const attempt = async (tool: string, input: object) => {
      called.add(tool)
      return scan(`${tool} ${JSON.stringify(input)}`, await send(tool, { ...input, ...route }))
    }
    /** Two refusals are alike too, so a probe proves nothing unless it was answered. */
    const call = async (tool: string, input: object) => {
      const result = await attempt(tool, input)
      expect(result.failed, `${tool} ${JSON.stringify(input)} gave ${result.text}`).to.equal(false)
      return result
    }
    return { hidden, seen, scan, attempt, call, isRemote: send !== client.call }
  }
  return { ...built, ...oracleFor(world, built.wasMoved), ids, client, reader, called }
}

type Setting = Awaited<ReturnType<typeof setUp>>
type Reader = ReturnType<Setting['reader']>

async function checkReading(
  { ids, newWord, repo }: Setting,
  { seen, hidden, call, attempt, isRemote }: Reader,
) {
  for (const { word } of seen) {
    const { answers } = (await call('search', { query: word })).data
    expect(answers[0]?.text, `${word} is findable`).to.contain(word)
    expect((await call('read', { ref: answers[0].id })).text).to.contain(word)
  }

  const unknown = newWord()
  const probes: [string, (word: string) => object][] = [
    ['search', (word) => ({ query: `${word} ${seen[0]?.word}`, as_of: '2099-01-01' })],
    ['search', (word) => ({ query: withTypo(word) })],
    ['read', (word) => ({ ref: ids.get(word) ?? UNKNOWN_ID })],
    ['about', (word) => ({ thing: word })],
    ['route', (word) => ({ goal: word })],
  ]
  for (const [tool, input] of probes) {
    const asIfAbsent = await call(tool, input(unknown))
    for (const { word } of hidden)
      expect(await call(tool, input(word)), `${tool} probes ${word}`).to.eql(asIfAbsent)
  }

  for (const path of [...PATHS, 'src/moved.md', 'src/inside.md', 'src/outside.md', 'src/ignored.md']) {
    for (const ref of [path, `./${path}:1-9`, path.toUpperCase()]) await call('read', { ref })
    for (const ref of [`src/../${path}:1-9`, join(repo.root, path)])
      expect((await attempt('read', { ref })).failed).to.equal(isRemote)
    await call('about', { thing: path })
  }
  for (const thing of ['.', 'src', 'src-old', 'hr']) await call('about', { thing })
  expect((await attempt('about', { thing: '..' })).failed).to.equal(isRemote)
  await call('route', { goal: seen.map(({ word }) => word).join(' ') || unknown })
}

async function checkWriting({ ids, newWord }: Setting, { hidden, call, attempt }: Reader) {
  const fact = newWord()
  const probes: [string, (id: string) => object][] = [
    ['forget', (id) => ({ id })],
    ['remember', (id) => ({ fact, supersedes: [id] })],
    ['remember', (id) => ({ fact, evidence: [id] })],
  ]
  const raw = (result: object, id: string) => JSON.stringify(result).replaceAll(id, UNKNOWN_ID)
  for (const [tool, input] of probes) {
    const asIfAbsent = await attempt(tool, input(UNKNOWN_ID))
    expect(asIfAbsent.data.error.code).to.match(/^unknown_(id|evidence)$/)
    for (const id of hidden.flatMap(({ word }) => ids.get(word) ?? []))
      expect(raw(await attempt(tool, input(id)), id)).to.equal(raw(asIfAbsent, id))
  }
  await call('claim', { topic: fact, paths: ['src'] })
  await call('brief', { budget: 10_000 })
  await call('done', {})
}

describe('the gate, in random worlds', () => {
  it('lets each reader find all that is in its scope, and neither get nor probe anything else', async () => {
    const property = fc.asyncProperty(worlds, async (world) => {
      const setting = await setUp(world)
      const { reader, agentSees, teammateSees, isPrivatePath, inGrant, owner, other, plants } = setting
      const isOutOfReach = (path: string) => isPrivatePath(path) || !inGrant(world.grant)(path)

      const agent = reader(agentSees, isPrivatePath)
      await checkReading(setting, agent)
      await checkWriting(setting, agent)
      expect([...setting.called]).to.have.members(TOOLS.map(({ name }) => name))

      const inReach = (plant: Plant) => teammateSees(plant, world.grant)
      const serving = await serve(owner, { port: 0, rate: 100_000 })
      const signedIn = await signInTeammate(setting.teammate.machine, serving)
      await checkReading(setting, reader(inReach, isOutOfReach, signedIn)).finally(serving.close)

      const proxy = reader(inReach, isOutOfReach, setting.client, { on_behalf_of: setting.teammate.address })
      for (const plant of plants) {
        const { status } = (await proxy.call('search', { query: plant.word })).data
        expect(status, plant.word).to.equal(inReach(plant) ? 'answered' : 'nothing')
      }
      expect((await proxy.call('read', { ref: 'src/app.ts', repo: other.root })).data.status).to.equal(
        'not_shared',
      )

      const buyer = reader(
        (plant) => teammateSees(plant, { ...world.grant, commits: 'related', sessions: false }),
        isOutOfReach,
      )
      for (const plant of plants) {
        const reply = await answerBuyer(owner, {
          offer: {
            folders: world.grant.folders,
            branch: 'main',
            since: owner.machine.now(),
            project: await adoptRepo(checkoutOf(owner)),
          },
          question: plant.word,
        })
        expect(buyer.scan('a sale', reply).status, plant.word).to.equal(
          buyer.seen.includes(plant) ? 'answered' : 'nothing',
        )
      }
    })
    await fc.assert(property, {
      ...seeded(7),
      examples: rareWorlds.map((world) => [world]),
      endOnFailure: true,
    })
  }).timeout(0)
})
