import { expect } from 'chai'
import * as knos from '../../src'
import { LIMITS } from '../../src/limits'
import { grouped } from '../../src/text/phrases'
import { randomAddress } from '../support/chain'
import { refsOf, scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'
import { writeClaudeSession } from '../support/sessions'

const text = (length: number) => 'walnut '.repeat(length / 7 + 1).slice(0, length)
const names = (count: number) => Array.from({ length: count }, (_, at) => `src/${at}`)
const fact = 'Pelicans nest here'

type Use = (context: knos.Context, size: number) => Promise<unknown>

/** Every way to go past each limit that refuses. */
const REFUSED: Partial<Record<keyof typeof LIMITS, Record<string, Use>>> = {
  questionCharacters: {
    'a question': (context, size) => knos.ask(context, { question: text(size) }),
    'a goal': (context, size) => knos.route(context, { goal: text(size) }),
  },
  factCharacters: {
    'a fact': (context, size) => knos.remember(context, { fact: text(size) }),
    'an imported bullet': (context, size) => knos.importFacts(context, { content: `- ${'w'.repeat(size)}` }),
  },
  noteCharacters: { 'a note': (context, size) => knos.done(context, { note: text(size) }) },
  nameCharacters: {
    'a topic': (context, size) => knos.claim(context, { topic: text(size) }),
    'a topic to release': (context, size) => knos.done(context, { topic: text(size) }),
    'a key': (context, size) => knos.remember(context, { fact, key: text(size) }),
    'a subject': (context, size) => knos.remember(context, { fact, about: text(size) }),
    'a path': (context, size) => knos.remember(context, { fact, paths: [text(size)] }),
    'a reason': (context, size) => knos.forget(context, { id: 'a', reason: text(size) }),
    'an override': (context, size) => knos.ask(context, { question: 'walnut', override: text(size) }),
    'a reference': (context, size) => knos.show(context, { ref: text(size) }),
    'a thing': (context, size) => knos.about(context, { thing: text(size) }),
    'a rule': (context, size) => knos.addPrivate(context, { path: text(size) }),
  },
  paths: {
    "a fact's paths": (context, size) => knos.remember(context, { fact, paths: names(size) }),
    "a claim's paths": (context, size) => knos.claim(context, { topic: 'figs', paths: names(size) }),
  },
  evidence: {
    evidence: (context, size) => knos.remember(context, { fact, evidence: Array(size).fill('README.md') }),
  },
  urlCharacters: {
    'a URL': (context, size) =>
      knos.remember(context, { fact, evidence: ['https://example.com/'.padEnd(size, 'w')] }),
  },
  importBytes: { 'an import': (context, size) => knos.importFacts(context, { content: ' '.repeat(size) }) },
  results: { answers: (context, limit) => knos.ask(context, { question: 'walnut', limit }) },
  sharedFolders: {
    'a share': (context, size) => knos.share(context, { folders: names(size), reader: randomAddress() }),
  },
}

/** What knos finds by itself cannot be refused, so these limits skip, cut or page. */
const BOUNDED: Partial<Record<keyof typeof LIMITS, (limit: number) => Promise<void>>> = {
  async fileBytes(limit) {
    const { owner } = scratchProject({ 'huge.txt': text(limit + 1) })
    expect((await knos.point(owner)).skipped).to.eql({ large: 1 })
  },
  async lineCharacters(limit) {
    const lines = [`apricot ${text(limit)}`, ...Array(300).fill('short'), '', 'damson']
    const { owner } = scratchProject({ 'a.md': lines.join('\n') })
    expect(await refsOf(owner, 'apricot')).to.eql([])
    expect(await refsOf(owner, 'damson')).to.have.length(1)
  },
  async messageCharacters(limit) {
    const { repo, owner, machine } = scratchProject()
    writeClaudeSession(machine.home, {
      directory: repo.root,
      beats: [{ person: `apricot ${text(limit)} damson` }],
    })
    await knos.point(owner)
    expect([(await refsOf(owner, 'apricot')).length, await refsOf(owner, 'damson')]).to.eql([1, []])
  },
  async shownCharacters(limit) {
    const { owner } = scratchProject({ 'a.txt': `${text(49)}\n`.repeat(limit / 25) })
    const { answers, next } = await knos.show(owner, { ref: 'a.txt' })
    expect(answers.map((answer) => answer.text).join('').length).to.be.within(limit * 0.9, limit * 1.1)
    expect(next).to.match(/^a\.txt:\d+-\d+$/)
  },
}

describe('the limits', () => {
  it('each have a test here', () => {
    expect(Object.keys({ ...REFUSED, ...BOUNDED })).to.have.members(Object.keys(LIMITS))
  })

  for (const [name, uses] of Object.entries(REFUSED))
    for (const [what, use] of Object.entries(uses))
      it(`take ${what} at the limit, and name the limit just past it`, async () => {
        const { owner } = scratchProject()
        const limit = LIMITS[name]
        const code = name === 'results' ? 'bad_limit' : 'too_large'
        const began = process.cpuUsage()
        const { message, hint } = await failsWith(code, use(owner, limit + 1))
        expect(process.cpuUsage(began).user / 1e6, 'seconds of CPU').to.be.below(3)
        expect(message).to.include(grouped(limit)).and.have.length.below(200)
        expect(hint).not.to.equal('')
        if (name === 'importBytes') return
        const atLimit = await use(owner, limit).catch((error) => error)
        if (atLimit instanceof Error)
          expect(atLimit).to.be.instanceOf(knos.KnosError).and.not.include({ code })
      })

  for (const [name, check] of Object.entries(BOUNDED)) it(`keep to ${name}`, () => check(LIMITS[name]))
})
