import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import { claim } from '../../src/actions/claim'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { share } from '../../src/actions/sharing/share'
import { serve } from '../../src/server/serve'
import { connectAgent, signInTeammate } from '../support/mcp'
import { scratchProject } from '../support/project'
import { fakeToken, seeded } from '../support/property'
import { writeClaudeSession } from '../support/sessions'
import { scratchTeammate } from '../support/sharing'

// Few words, shared by visible and private text, so that any shared statistic would move the order.
const WORDS = ['queue', 'backup', 'walnut', 'retry', 'invoice', 'schedule', 'export', 'cache', 'worker']
const sentence = fc
  .array(fc.constantFrom(...WORDS), { minLength: 2, maxLength: 7 })
  .map((words) => words.join(' '))
const sentences = (count: number) => fc.array(sentence, { minLength: count, maxLength: count })

/** Writes a session in which each line is asked, done to one file, and confirmed. */
const converse = ({ repo, machine }, lines: string[], path: string) =>
  writeClaudeSession(machine.home, {
    directory: repo.root,
    at: '2026-01-05T09:30:00Z',
    beats: lines.flatMap((person) => [
      { person },
      { edit: join(repo.root, path) },
      { assistant: `Done: ${person}` },
    ]),
  })

describe('private content', () => {
  it("changes nothing in an agent's replies", async () => {
    const property = fc.asyncProperty(
      sentences(4),
      sentences(4),
      sentences(6),
      async (open, secret, questions) => {
        const { repo, machine, owner, agent } = scratchProject({
          'src/app.ts': "import './plan/jobs'\nexport function queue() {}\n",
        })
        for (const [at, text] of open.entries()) {
          repo.commit(text, { [`src/${at}.md`]: `${text} notes` })
          await remember(owner, {
            fact: `Keep the ${text}`,
            key: `key-${at}`,
            kind: 'constraint',
            paths: ['src'],
          })
        }
        await remember(owner, { fact: 'The worker port is 3000' })
        const session = converse({ repo, machine }, open, 'src/0.md')
        session.append({ person: `Now ${secret[0]}` })
        await point(owner)

        const client = await connectAgent(agent)
        const calls: [string, object][] = [
          ...[...questions, 'worker port', 'almond', 'almnod queue'].flatMap((query): [string, object][] => [
            ['search', { query, limit: 8 }],
            ['route', { goal: query }],
          ]),
          ...['.', 'src', 'src/app.ts', 'src/plan', 'queue'].map((thing): [string, object] => [
            'about',
            { thing },
          ]),
          ['read', { ref: 'src/plan/jobs.ts' }],
          ['remember', { fact: 'Never skip the checks', evidence: ['src/plan/jobs.ts'] }],
          ['brief', {}],
        ]
        const replies = async () => {
          const all: object[] = []
          for (const [tool, input] of calls) {
            const reply = await client.call(tool, input)
            expect(reply.data.error?.code).to.equal(tool === 'remember' ? 'unknown_evidence' : undefined)
            all.push({ tool, input, ...reply })
          }
          return all
        }
        const before = await replies()

        repo.commit('Plan almond', { 'src/plan/jobs.ts': "import '../app'\nexport function queue() {}\n" })
        for (const [at, text] of secret.entries()) {
          repo.commit(text, { [`src/plan/${at}.md`]: `${text} almond`, 'src/.env': text })
          await remember(owner, {
            fact: `Drop the ${text}`,
            key: `key-${at}`,
            kind: 'constraint',
            paths: ['src/plan'],
          })
          await remember(owner, { fact: `${text} ${fakeToken()}`, personal: at === 0 })
          session.append({ assistant: `${text} ${fakeToken()}` })
        }
        await remember(owner, { fact: 'The worker port is now 8080', paths: ['src/plan/jobs.ts'] })
        converse({ repo, machine }, secret, 'src/plan/0.md')
        // Read while still public, so that it must be taken out of the index again.
        await point(owner)
        await addPrivate(owner, { path: 'src/plan' })

        expect(await replies()).to.eql(before)
      },
    )
    await fc.assert(property, { ...seeded(6), endOnFailure: true })
  }).timeout(0)
})

describe('all that is outside a grant', () => {
  it("changes nothing in a teammate's replies", async () => {
    const property = fc.asyncProperty(
      sentences(4),
      sentences(4),
      sentences(5),
      async (open, outside, questions) => {
        const { repo, machine, owner, agent } = scratchProject({
          'src/app.ts': "import '../hr/jobs'\nexport function queue() {}\n",
        })
        // Each fact cites the one before it.
        const facts: string[] = []
        for (const [at, text] of open.entries()) {
          repo.commit(text, { [`src/${at}.md`]: `${text} notes` })
          const fact = {
            fact: `Keep the ${text}`,
            key: `key-${at}`,
            paths: ['src'],
            evidence: facts.slice(-1),
          }
          facts.push((await remember(owner, fact)).id)
        }
        const old = await remember(owner, { fact: 'The worker port is 80', paths: ['src'] })
        facts.push(
          (await remember(owner, { fact: 'Firewalls must allow it', paths: ['src'], evidence: [old.id] })).id,
        )
        facts.push((await remember(owner, { fact: 'The worker port is now 3000', paths: ['src'] })).id)
        const session = converse({ repo, machine }, open, 'src/0.md')
        await point(owner)

        const teammate = scratchTeammate()
        await share(owner, { folders: ['src'], reader: teammate.address, sessions: true })
        const serving = await serve(owner, { port: 0, rate: 100_000 })
        const client = await signInTeammate(teammate.machine, serving)
        const calls: [string, object][] = [
          ...[...questions, 'worker port', 'almond', 'almnod queue'].flatMap((query): [string, object][] => [
            ['search', { query, limit: 8 }],
            ['search', { query, limit: 1, as_of: '2099-01-01' }],
            ['search', { query: `Error: ${query}\n    at run (/srv/src/app.ts:1:1)`, also: ['queue'] }],
            ['route', { goal: query }],
          ]),
          ['search', { query: 'who last changed app.ts?' }],
          ...['.', 'src', 'src/app.ts', 'src/app.ts:1', 'hr', 'queue'].map((thing): [string, object] => [
            'about',
            { thing },
          ]),
          ...[...facts, 'hr/jobs.ts', 'src/0.md'].map((ref): [string, object] => ['read', { ref }]),
        ]
        const replies = async () => {
          const all = []
          for (const [tool, input] of calls) all.push({ tool, input, ...(await client.call(tool, input)) })
          expect(all.filter(({ failed }) => failed)).to.eql([])
          return all
        }
        try {
          const before = await replies()
          expect(JSON.stringify(before)).to.include('was superseded')

          repo.commit('Plan almond', { 'hr/jobs.ts': "import '../src/app'\nexport function queue() {}\n" })
          for (const [at, text] of outside.entries()) {
            repo.commit(text, { [`hr/${at}.md`]: `${text} almond`, 'src/.env': text })
            const retires =
              at % 2 === 0 ? { key: `key-${at}` } : { supersedes: facts[at], evidence: [facts[at]] }
            await remember(owner, { fact: `Drop the ${text}`, paths: ['hr'], ...retires })
            await remember(owner, { fact: `Mind the ${text}`, personal: at === 0 })
            session.append({ person: text }, { edit: join(repo.root, 'hr/0.md') }, { assistant: text })
          }
          await remember(owner, { fact: 'The worker port is now 8080', paths: ['hr'] })
          converse({ repo, machine }, outside, 'hr/0.md')
          await claim(agent, { topic: 'queue', paths: ['src'] })
          repo.git('switch', '-qc', 'side')
          repo.commit(outside[0], { 'src/side.md': outside[1], 'src/0.md': outside[2] })
          repo.write({ 'src/draft.md': outside[3] })
          await point(owner)

          expect(await replies()).to.eql(before)
        } finally {
          await serving.close()
        }
      },
    )
    await fc.assert(property, { ...seeded(4), endOnFailure: true })
  }).timeout(0)
})
