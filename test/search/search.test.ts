import { expect } from 'chai'
import fc from 'fast-check'
import { ask } from '../../src/actions/ask'
import { point } from '../../src/actions/point'
import { remember } from '../../src/actions/remember'
import { show } from '../../src/actions/show'
import { findPeriod } from '../../src/search/period'
import { bestWindow } from '../../src/search/window'
import { DAY, isoTime } from '../../src/text/time'
import { refsOf, scratchProject, textsOf } from '../support/project'
import { messyText, seeded } from '../support/property'
import { type Beat, writeClaudeSession } from '../support/sessions'

async function withFacts(...facts: string[]) {
  const { owner } = scratchProject()
  for (const fact of facts) await remember(owner, { fact })
  return owner
}

describe('searching', () => {
  const FINDS: [string, string, string][] = [
    ['an identifier by its words', 'refreshAccessGrant runs hourly', 'access grant'],
    ['words by an identifier', 'The access grant is refreshed hourly', 'access_grant'],
    ['a word with a typo', 'The scheduler skips holidays', 'schedluer'],
    ['the root of a word', 'The billing team is the owner of this queue', 'ownership of the queue'],
    ['the root of a longer word', 'Each neighbour node is pinged', 'neighbourhood ping'],
    ['a short form', 'The database is restored nightly', 'db'],
    ['a compound written apart', 'Uploads time out after a minute', 'timeout'],
    ['a compound written together', 'The datastore is sharded', 'data store'],
    ['a flag and not an initial', 'Pass -w for whole words', '-w'],
    ['Chinese', '我们把任务队列迁移到了数据库', '为什么迁移任务队列？'],
    ['Japanese', 'キャッシュは毎晩削除されます', 'キャッシュはいつ削除されますか'],
    ['Turkish in either case', 'Işık sensörü arızalı', 'ışık'],
    ['Turkish in capitals', 'İzmir sunucusu kapalı', 'IZMIR KAPALI'],
    ['Polish without its marks', 'Błąd połączenia z bazą', 'blad polaczenia'],
    ['German in capitals', 'Die Straße ist gesperrt', 'STRASSE'],
    ['Danish and Vietnamese without marks', 'Køen đã đầy', 'koen day'],
    ['Greek in capitals', 'Ο κόμβος έπεσε', 'ΚΟΜΒΟΣ'],
    ['Arabic without its vowels', 'خَطَأ فِي الاتِّصَال', 'خطا الاتصال'],
    ['Hebrew without its points', 'שְׁגִיאַת חִבּוּר', 'שגיאת'],
    ['a word with a soft hyphen', 'Die Warte\u00adschlange ist voll', 'warteschlange'],
    ['Russian', 'Очередь хранится в базе', 'где очередь?'],
  ]
  for (const [what, fact, question] of FINDS)
    it(`finds ${what}`, async () => {
      expect(await textsOf(await withFacts(fact, 'W. orders walnuts weekly'), question)).to.eql([fact])
    })

  it('says nothing rather than the least bad match', async () => {
    const owner = await withFacts('The retry limit is 3', 'The handler invokes the cloud at the front')
    for (const question of [
      'kubernetes ingress limit',
      'what is the Stripe limit?',
      'when are invoices sent?',
      'what is it?',
      '🙂',
    ])
      expect((await ask(owner, { question })).status, question).to.equal('nothing')
  })

  it('finds a turn that has the name asked about, and all but one plain word, in a large memory', async () => {
    const { repo, machine, owner } = scratchProject()
    const chatter = Array.from({ length: 1500 }, (_, at) => ({ person: `Close ticket ${at}` }))
    const beats = [{ person: 'Put the ETag cache in a WeakMap' }, ...chatter]
    writeClaudeSession(machine.home, { directory: repo.root, beats })
    await point(owner)
    expect((await textsOf(owner, 'what holds the ETag cache?'))[0]).to.equal(beats[0].person)
    expect(await textsOf(owner, 'what holds the Varnish cache?')).to.eql([])
  })

  it('takes any text as a question, and quotes only what is stored', async () => {
    const fact = 'The queue OR the "worker" is NEAR( full*'
    const owner = await withFacts(fact)
    const property = fc.asyncProperty(messyText, async (text) => {
      for (const answer of await textsOf(owner, `${text.slice(0, 3000)} -`))
        expect([fact, '# Shop', 'Start the project']).to.include(answer)
    })
    await fc.assert(property, seeded(150))
    expect(await textsOf(owner, 'queue" OR NEAR(worker*) AND ^col:')).to.eql([fact])
  })

  it('gives the commit for "why" and the definition for "where"', async () => {
    const { repo, owner } = scratchProject({
      'a.js': '// Jobs\nfunction drainQueue() {}\nfunction use() {}\n',
      'b.js': 'use(drainQueue())\n',
    })
    const sha = repo.commit('Call drainQueue on shutdown, or jobs are lost')
    expect((await refsOf(owner, 'why do we call drainQueue?'))[0]).to.equal(sha)
    expect((await refsOf(owner, 'where do we decide to drain the queue?'))[0]).to.match(/\.js:/)
    expect((await refsOf(owner, 'where is drainQueue defined?'))[0]).to.equal('a.js:2')
    expect((await refsOf(owner, 'where is `use` defined?'))[0]).to.equal('a.js:3')
  })

  it('reads "last week" as a date, and filters by date when told to', async () => {
    const { repo, owner, machine } = scratchProject()
    const daysAgo = (days: number) => isoTime(machine.now() - days * DAY)
    const old = repo.commit('Tune the walnut cache', { 'old.txt': 'walnut' }, daysAgo(90))
    const recent = repo.commit('Shrink the walnut cache again for small hosts', {}, daysAgo(8))
    const refs = async (more: object) =>
      (await ask(owner, { question: 'walnut', ...more })).answers.map(({ source }) => source.ref)
    expect((await refsOf(owner, 'walnut cache last week'))[0]).to.equal(recent)
    expect(await refs({ since: '30d' })).to.eql([recent])
    expect(await refs({ asOf: daysAgo(30) })).to.have.members([old, 'old.txt:1'])
  })

  it('lists what changed in a period when the question has no other subject', async () => {
    const { repo, owner, machine } = scratchProject()
    const recent = repo.commit('Shrink the cache', {}, isoTime(machine.now() - DAY))
    expect(await refsOf(owner, 'what changed yesterday?')).to.eql([recent])
  })

  it('does not fill the top with near copies', async () => {
    const { repo, owner } = scratchProject()
    const other = repo.commit('Pin the walnut parser, since newer ones break on empty input')
    for (let copy = 0; copy < 6; copy++) repo.commit('Bump the walnut parser')
    expect((await refsOf(owner, 'walnut parser')).slice(0, 2)).to.include(other)
  })

  it('cites the line where the window of a long chunk starts', async () => {
    const lines = Array.from({ length: 40 }, (_, at) =>
      at === 33 ? 'the walnut is here' : `filler text on line ${at + 1} of the file`,
    )
    const [answer] = (await ask(scratchProject({ 'a.txt': lines.join('\n') }).owner, { question: 'walnut' }))
      .answers
    const first = Number(answer?.source.ref.split(':')[1])
    expect(first).to.be.above(1)
    expect(answer?.text).to.equal(lines.slice(first - 1).join('\n'))
  })
})

describe('searching sessions', () => {
  async function withSession() {
    const project = scratchProject({ 'src/queue.ts': '// jobs' })
    const { repo, machine, owner } = project
    const beats = [
      { person: 'Why does the marmalade queue keep stalling?' },
      { assistant: 'Because two backups drift apart.' },
      { edit: `${repo.root}/src/queue.ts` },
    ]
    writeClaudeSession(machine.home, { directory: repo.root, at: '2026-03-01T10:00:00Z', beats })
    await point(owner)
    return project
  }

  it('gives the reply to a question that was asked before', async () => {
    expect(await textsOf((await withSession()).owner, 'why is marmalade stalling?')).to.include(
      'Because two backups drift apart.',
    )
  })

  it('gives the turn beside one that has most of the question, and favours the speaker and the day named', async () => {
    const { repo, machine, owner } = scratchProject()
    const say = (at: string, ...beats: Beat[]) =>
      writeClaudeSession(machine.home, { directory: repo.root, at, beats })
    say(
      '2026-03-03T10:00:00Z',
      { person: 'Which port for the marmalade proxy?' },
      { assistant: 'Take 9443, as nothing listens there.' },
    )
    say(
      '2026-03-05T10:00:00Z',
      { person: 'Walnut staging is slow.' },
      { assistant: 'Walnut staging is cold.' },
    )
    say('2026-04-09T10:00:00Z', { person: 'Priya: walnut staging is down.' })
    await point(owner)
    expect(await textsOf(owner, 'marmalade proxy port staging')).to.include(
      'Take 9443, as nothing listens there.',
    )
    for (const [question, word] of [
      ['what did I say about walnut staging on 5 March 2026?', 'slow'],
      ['what did Claude say about walnut staging?', 'cold'],
      ['what did Priya say about walnut staging?', 'down'],
      ['walnut staging in April 2026', 'down'],
    ])
      expect((await textsOf(owner, question))[0], question).to.contain(word)
  })

  it('gives a repeated question once, without a reply that says nothing', async () => {
    const { repo, machine, owner } = scratchProject()
    const beats = [{ person: 'Is the marmalade queue stalling?' }, { assistant: 'Working on it.' }]
    for (const id of ['one', 'two']) writeClaudeSession(machine.home, { directory: repo.root, id, beats })
    await point(owner)
    expect(await textsOf(owner, 'marmalade stalling')).to.eql(['Is the marmalade queue stalling?'])
  })

  it('joins the turn that says why to the next commit on the same file', async () => {
    const { repo, owner } = await withSession()
    repo.commit('Tidy', { 'README.md': 'x' }, '2026-03-01T10:10:00Z')
    const sha = repo.commit('Move jobs to Postgres', { 'src/queue.ts': '// rows' }, '2026-03-01T10:20:00Z')
    const later = repo.commit('Rename things', { 'src/queue.ts': '// table' }, '2026-03-01T11:00:00Z')
    expect((await ask(owner, { question: 'backups drift' })).answers[0]?.linked?.source.ref).to.equal(sha)
    expect((await ask(owner, { question: 'Postgres' })).answers[0]?.linked?.text).to.equal(
      'Because two backups drift apart.',
    )
    expect((await show(owner, { ref: later })).answers[0]?.linked).to.equal(undefined)
  })
})

describe('windows and periods', () => {
  it('cuts a window verbatim, within its size, at the line that it says', () => {
    const property = fc.property(messyText, (text) => {
      const { text: window, linesBefore } = bestWindow(text, new Map([['queue', 1]]))
      expect(window.length).to.be.at.most(900)
      expect(text.split('\n').slice(linesBefore).join('\n')).to.contain(window)
    })
    fc.assert(property, seeded(200))
  })

  const now = Date.parse('2026-08-19T12:00:00Z')
  const PERIODS = {
    'two weeks ago': 14,
    'a couple of days ago': 2,
    'in the past 3 months': 80,
    'last Friday': 5,
    'this week': 2,
    'on 2026-08-09': 10,
    'on Monday': 2,
    'on August 9th': 10,
    'on the 3rd of December': 259,
    'in July': 30,
    'in 2025': 300,
  }
  for (const [words, days] of Object.entries(PERIODS))
    it(`reads "${words}"`, () => {
      const { period } = findPeriod(`what broke ${words}?`, now)
      expect(now - days * DAY).to.be.within(period?.from ?? 0, period?.to ?? 0)
      expect(period?.from).to.be.above(now - days * DAY * 2 - 7 * DAY)
    })
})
