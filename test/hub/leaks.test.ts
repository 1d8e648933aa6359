import { expect } from 'chai'
import fc from 'fast-check'
import { ask } from '../../src/actions/ask'
import { unshare } from '../../src/actions/sharing/unshare'
import { sendChanges } from '../../src/actions/teams/send-changes'
import { sync } from '../../src/actions/teams/sync'
import { teamPrivate } from '../../src/actions/teams/team-private'
import { revealKey } from '../../src/chain/wallet/wallet'
import { callHub } from '../../src/remote/hub/call-hub'
import { listTeams, saveTeam } from '../../src/sharing/teams/team-records'
import { type Grant, oracleFor } from '../leaks/oracle'
import { build, FIRST_FILES, PATHS, type Plant, RULES, rareWorlds, type World, worlds } from '../leaks/world'
import { connectAgent } from '../support/mcp'
import { asAgent } from '../support/project'
import { seeded } from '../support/property'
import { scratchRepo } from '../support/repo'
import type { Someone } from '../teams/people'
import { startWire, type Wire } from './wire'
import { textsOn, useTeams } from './world'

const teamTerms = fc.record({
  rules: fc.subarray(Object.keys(RULES) as World['rules'], { maxLength: 1 }),
  /** Otherwise they come once the hub has the slice. */
  rulesFirst: fc.boolean(),
  facts: fc.constantFrom('all', 'all', 'approved'),
})
type TeamTerms = typeof teamTerms extends fc.Arbitrary<infer Value> ? Value : never

const resting = (...paths: string[]) => ({ paths, aside: '' })

/** A little of everything that a team adds: a session that meets its rule, a move out from under it, and pathless facts. */
const crowded = (folders: World['grant']['folders'], rulesFirst: boolean): [World, TeamTerms] => [
  {
    ...rareWorlds[1],
    salt: folders.length + Number(rulesFirst) * 10,
    commits: [
      ['src/app.ts', 'docs/guide.md'],
      ['src/plan.md'],
      ['src/.env'],
      ['src/deep/jobs.ts', 'test/app.txt'],
      ['hr/pay.md'],
    ].map((paths) => ({ ...resting(...paths), fileAside: '', onSide: false })),
    rename: { from: 'src/plan.md', to: 'src/moved.md' },
    sessions: [
      ['src/app.ts', 'src/plan.md', 'src/app.ts'],
      ['docs/guide.md', 'src/app.ts'],
    ].map((paths) => paths.map((at) => ({ ...resting(at), way: 'edit' }))),
    facts: [
      ...[[], ['src/app.ts'], ['src/plan.md'], ['hr/pay.md'], ['docs/guide.md']].map((paths) => ({
        ...resting(...paths),
        personal: false,
      })),
      { ...resting(), personal: true },
      { paths: ['src/app.ts'], aside: 'src/plan.md', personal: false },
    ].map((fact) => ({ ...fact, byOwner: false })),
    rules: ['HR/'],
    grant: { folders, commits: 'related', sessions: true },
  },
  { rules: ['src/plan.md'], rulesFirst, facts: 'all' },
]

describe('a hub, in random worlds', () => {
  const chain = useTeams()
  let wire: Wire
  let [lead, box, ann] = [] as Someone[]
  const roles: Record<string, Someone> = {}

  before(async function () {
    this.timeout(300_000)
    const origin = scratchRepo(FIRST_FILES)
    origin.commit('Add a folder', { 'src/.keep': '' })
    lead = await chain.lead()
    const admin = { context: { ...lead.context, cwd: origin.root } }
    wire = await startWire()
    box = await chain.member(admin, 'box', { role: 'hub' })
    wire.to = (await chain.startHub(box.context, { publicUrl: wire.url })).url
    ann = await chain.member(admin, 'ann')
    await chain.node.fund((ann as Awaited<ReturnType<typeof chain.member>>).joined.member)
    roles.admin = lead
    roles.writer = ann
    roles.reader = await chain.member(admin, 'cy', { role: 'reader' })
    roles.limited = await chain.member(admin, 'dee', { role: 'reader', only: ['src'] })
  })
  after(() => wire.stop())

  /** A machine that knows the team's secret, with this key or a new one. */
  function machineInTeam(key?: string) {
    const person = chain.person(key ? { KNOS_PRIVATE_KEY: key } : {})
    saveTeam(person.machine, () => listTeams(ann.machine)[0])
    return person
  }

  async function checkWorld(world: World, terms: TeamTerms) {
    const setRules = async () => {
      const cwd = scratchRepo().root
      for (const rule of terms.rules) await teamPrivate({ ...lead.context, cwd }, { rule })
    }
    if (terms.rulesFirst) await setRules()
    wire.seen.length = 0
    const { machine } = machineInTeam(revealKey(ann.machine))
    const { owner, plants, wasMoved } = await build(world, {
      machine,
      with: { reader: 'acme', facts: terms.facts },
    })
    if (!terms.rulesFirst) await setRules()
    expect((await sync(owner)).failures).to.eql([])

    const grant: Grant = {
      ...world.grant,
      allFacts: terms.facts === 'all',
      pathless: world.grant.folders.includes('.' as never),
    }
    const oracle = oracleFor({ ...world, rules: [...world.rules, ...terms.rules] }, wasMoved)
    const whenSent = terms.rulesFirst ? oracle : oracleFor(world, wasMoved)
    /** The words and paths that a grant must not show. */
    const secretsOf = ({ teammateSees, isPrivatePath, inGrant }: typeof oracle, grant: Grant, then = {}) => {
      const seen = plants.filter((plant) => teammateSees({ ...plant, ...then }, grant))
      const paths = [...PATHS, world.rename.to].filter(
        (path) => (isPrivatePath(path) || !inGrant(grant)(path)) && !seen.some(({ aside }) => aside === path),
      )
      // The hub and writers are told the team's rules, and a rule may be a path.
      const unnamed = paths.filter((path) => !Object.hasOwn(RULES, path))
      return { seen, paths, words: wordsOf(plants.filter((plant) => !seen.includes(plant))), unnamed }
    }

    // Facts are sent before the memory is deleted.
    const sent = secretsOf(whenSent, grant, { here: true })
    const traffic = JSON.stringify(wire.seen)
    const onWire = (texts: string[]) => texts.filter((text) => traffic.includes(text))
    expect(onWire([...sent.words, ...sent.unnamed]), 'on the wire').to.eql([])
    const held = secretsOf(oracle, grant)
    expect(textsOn(box.machine, [...held.words, ...held.unnamed]), 'in the files once sent').to.eql([])
    const shared = wordsOf(held.seen)
    expect([onWire(shared), textsOn(box.machine, shared)]).to.eql([shared, shared])

    for (const [role, person] of Object.entries(roles)) {
      const { seen, words, paths } = secretsOf(
        oracle,
        role === 'limited' ? oracle.limitedTo('src', grant) : grant,
      )
      const { call } = await connectAgent(asAgent(person.context))
      const scan = (what: string, reply: unknown) => {
        // A topic is named in the words that the caller gave.
        const text = JSON.stringify(reply).replace(/"kind":"topic","name":"[^"]*"/g, '')
        expect(
          [...words, ...paths].filter((secret) => text.includes(secret)),
          `${role}: ${what} gave ${text}`,
        ).to.eql([])
      }
      const put = async (tool: string, input: object) => {
        const { data, failed, text } = await call(tool, input)
        expect([failed, data.unanswered], text).to.eql([false, undefined])
        scan(`${tool} ${JSON.stringify(input)}`, [data, JSON.parse(wire.seen.at(-1)?.reply ?? '')])
        return data
      }
      // Only a limited reader has a scope of their own, so the others take a third of the questions each.
      const turn = Object.keys(roles).indexOf(role)
      const theirs = <Each>(all: readonly Each[]) =>
        all.filter((_, at) => role === 'limited' || at % 3 === turn)
      for (const plant of theirs(plants)) {
        const { status } = await put('search', { query: plant.word })
        expect(status, `${role}: ${JSON.stringify(plant)}`).to.equal(
          seen.includes(plant) ? 'answered' : 'nothing',
        )
      }
      // A question that names a path which is private by default is not sent.
      for (const path of theirs([...PATHS, world.rename.to].filter((each) => !/\.env|\.PEM/.test(each))))
        await put(turn % 2 ? 'about' : 'read', turn % 2 ? { thing: path } : { ref: path })
      await put('about', { thing: '.' })
      await put('route', { goal: wordsOf(seen).join(' ') || 'anything' })

      const [team] = listTeams(person.machine)
      const { reply } = await callHub(person.machine, team, 'facts', { only: team.only, repo: {}, skip: 0 })
      scan('facts', reply)
      expect(reply.facts).to.have.length(seen.filter(({ kind }) => kind === 'fact').length)
      const { state } = (
        await callHub(person.machine, team, 'state', { only: team.only, machine: '0'.repeat(16) })
      ).reply
      scan('state', role === 'admin' || role === 'writer' ? { ...state, documents: {} } : state)
    }
    for (const outsider of [box, machineInTeam(`0x${'7'.repeat(64)}`)])
      expect((await ask(outsider.context, { question: shared[0] ?? 'anything' })).status).to.equal(
        'not_shared',
      )
    // A path that was asked about may be answered as a topic, and is then kept as the asker's own words.
    expect(textsOn(box.machine, held.words), 'in the files once asked').to.eql([])

    await sendChanges(owner)
    await unshare(owner, { reader: 'acme' })
    expect(textsOn(box.machine, wordsOf(plants)), 'in the files once unshared').to.eql([])
    if (terms.rules.length > 0) await teamPrivate(lead.context, { reset: true })
  }

  it('is sent only what is shared, shows each role its part, and keeps nothing that was taken back', async () => {
    const examples = [crowded(['.'], true), crowded(['src', 'docs'], false)]
    await fc.assert(fc.asyncProperty(worlds, teamTerms, checkWorld), {
      ...seeded(3),
      examples,
      endOnFailure: true,
    })
  }).timeout(0)
})

function wordsOf(plants: readonly Plant[]) {
  return plants.map(({ word }) => word)
}
