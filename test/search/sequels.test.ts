import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { renderReply } from '../../src/cli/render/reply'
import { replyResult } from '../../src/mcp/render-reply'
import { OwnerReply } from '../../src/remote/owner-reply'
import { everyAnswer, type Reply } from '../../src/reply'
import { scratchProject } from '../support/project'
import { type Beat, writeClaudeSession } from '../support/sessions'

/** Each day is one session, in which the person and the assistant take turns. */
type Days = string[][]

const toBeats = (turns: string[]): Beat[] =>
  turns.map((text, at) => (at % 2 === 0 ? { person: text } : { assistant: text }))

async function withDays(days: Days) {
  const project = scratchProject()
  const { repo, machine, owner } = project
  days.forEach((turns, day) => {
    const at = new Date(Date.UTC(2026, 2, day + 1, 10)).toISOString()
    writeClaudeSession(machine.home, { directory: repo.root, at, beats: toBeats(turns) })
  })
  await point(owner)
  return project
}

const firstAnswer = ({ answers }: Reply) =>
  everyAnswer(answers.slice(0, 1))
    .map(({ text }) => text)
    .join('\n')

const CHORE = ['Fix the typo in the readme.', 'Fixed the typo.', 'Sort the imports.', 'Sorted them.']
const OVERRULED = [
  'Add a deadline to the middleware.',
  'I suggest a timed-out request returns 408.',
  'No. 503, because the client was not slow.',
  'Done.',
]
const STATUS = 'Which status code does a timed-out request return?'

const CASES: [what: string, question: string, current: string, days: Days][] = [
  ['the person overrules a proposal', STATUS, '503', [OVERRULED]],
  [
    'the reply only names another choice',
    'What format are exports written in?',
    'Parquet',
    [['We need exports.', 'Exports could be written in CSV format. Shall I?', 'Parquet please.', 'Done.']],
  ],
  [
    'a proposal is accepted',
    'How are passwords hashed?',
    'argon2',
    [
      ['Store logins.', 'I recommend that passwords are hashed with argon2.', 'Yes, go ahead.', 'Done.'],
      CHORE,
    ],
  ],
  [
    'a second proposal follows a bare no',
    'Where are avatars stored?',
    'bucket',
    [['Add pictures.', 'I would store avatars on disk.', 'No.', 'How about a bucket?', 'Fine.', 'Done.']],
  ],
  [
    'the assistant talks the person out of it',
    'How are invoice numbers generated?',
    'sequence',
    [
      [
        'Generate invoice numbers at random.',
        'They may collide. I suggest a sequence.',
        'Good point, do that.',
      ],
    ],
  ],
  [
    'the person corrects work that was done',
    'What is the default page size?',
    '25',
    [['Paginate the list.', 'The default page size is 100.', 'Hmm, make it 25.', 'Done.']],
  ],
  [
    'the person changes their mind later, naming only the old value',
    'How many times is a webhook retried?',
    'go with 8',
    [
      [
        'Retry a webhook 3 times.',
        'A webhook is retried 3 times.',
        ...CHORE,
        'Actually 3 is too few, go with 8.',
      ],
    ],
  ],
  [
    'another session drops the choice by its name',
    'Which library do we use for logging?',
    'winston',
    [
      ['Use pino as the logging library.', 'Logging goes through pino.'],
      CHORE,
      ['Rip pino out, ops only support winston.', 'Done.'],
    ],
  ],
  [
    'another session states a new value with no word of change',
    'How long does a login token last?',
    '15 minutes',
    [
      ['How long should a login token last? Say a day.', 'A login token lasts 24 hours.'],
      ['Security review came in. Tokens must last 15 minutes at most.', 'Done.'],
    ],
  ],
  [
    'only the assistant names the subject',
    'What port does the admin server listen on?',
    '9443',
    [
      ['The admin server should listen on port 8081.', 'The admin server listens on port 8081.'],
      ['That clashes with the proxy, take 9443 instead.', 'Moved the admin port.'],
    ],
  ],
  [
    'a later proposal is accepted',
    'What is the upload size limit?',
    '50 MB',
    [
      ['Set the upload size limit to 5 MB.', 'The upload size limit is 5 MB.'],
      ['Why do scans bounce?', 'They are over the upload limit. I suggest 50 MB.', 'Do it.', 'Done.'],
    ],
  ],
  [
    'the person only complains of what the assistant means to do',
    'How are dates serialised?',
    'epoch',
    [
      [
        'Add created_at.',
        'I will serialise dates as ISO strings.',
        'mobile cant parse those, epoch millis pls',
      ],
    ],
  ],
  [
    'a choice that was left to the assistant is ruled out',
    'Which mail provider are we on?',
    'Postmark',
    [
      ['We need a mail provider, pick one.', 'SendGrid fits.'],
      ['Legal will not sign with SendGrid. We are moving to Postmark.', 'Ported.'],
    ],
  ],
  [
    'only the request names the new choice',
    'Which optimizer do we train with?',
    'AdamW',
    [
      ['Write the loop.', 'The optimizer is SGD, with a learning rate of 0.01.'],
      ['My colleague had more luck with AdamW.', 'Switched the optimizer, at a learning rate of 3e-4.'],
    ],
  ],
  [
    'only the report of the first decision has its number',
    'How long is the free trial?',
    '30 days',
    [
      ['We want a free trial.', 'New accounts get a 14-day trial.'],
      ['Sales need a full month.', 'The trial is 30 days.'],
    ],
  ],
  [
    'it is reversed twice',
    'Which database holds the job queue?',
    'SQLite',
    [
      ['Keep the job queue in the Redis database.', 'The job queue is in Redis.'],
      ['Change of plan: Postgres instead of Redis.', 'Done.'],
      ['Postgres was a mistake, SQLite will do.', 'Done.'],
    ],
  ],
  [
    'the assistant backs out of its own choice',
    'How is the config file parsed?',
    'by hand',
    [
      ['Read the settings.', 'The config file is parsed with dotenv.'],
      ['The build is red.', 'dotenv mangles quotes, so I replaced it: config is read by hand.'],
    ],
  ],
]

describe('a decision that was reversed', () => {
  for (const [what, question, current, days] of CASES)
    it(`has its current side in the first answer when ${what}`, async () => {
      const { agent } = await withDays(days)
      expect(firstAnswer(await ask(agent, { question }))).to.contain(current)
    })

  it('keeps the decisions apart when they are all in one memory', async () => {
    const { agent } = await withDays(CASES.flatMap(([, , , days]) => days))
    for (const [what, question, current] of CASES) {
      const first = firstAnswer(await ask(agent, { question }))
      const found = CASES.map(([, , side]) => side).filter((side) => first.includes(side))
      expect(found, `${what}: ${first}`).to.eql([current])
    }
  })

  it('is followed to the next work on its file, in whatever words, unless that file is busy', async () => {
    const { repo, machine, owner, agent } = scratchProject({ 'thumbs.py': '\n' })
    const work = (day: number, person: string, assistant: string) =>
      writeClaudeSession(machine.home, {
        directory: repo.root,
        at: `2026-03-0${day}T10:00:00Z`,
        beats: [{ person }, { edit: `${repo.root}/thumbs.py` }, { assistant }],
      })
    const first = async () => {
      await point(owner)
      return firstAnswer(await ask(agent, { question: 'What generates the thumbnails?' }))
    }
    work(1, 'Build the worker.', 'ImageMagick generates the thumbnails.')
    work(2, 'The container is huge. Pillow does all that we need.', 'Done.')
    work(3, 'Add a docstring.', 'Done.')
    expect(await first()).to.equal(
      'ImageMagick generates the thumbnails.\nThe container is huge. Pillow does all that we need.',
    )
    for (const day of [4, 5, 6]) work(day, `Add log line ${day}.`, 'Done.')
    expect(await first()).to.equal('ImageMagick generates the thumbnails.')
  })

  describe('among other decisions on the same feature', () => {
    const HOLDS = [
      ['Stop double bookings.', 'A seat is held for 15 minutes. A buyer can hold up to 10 seats.'],
      ['Show a countdown while the seat is held.', 'The page shows the time left.'],
      ['The venue looked sold out all morning. Eight minutes.', 'A seat is now held for 8 minutes.'],
    ]
    const answersTo = async (question: string) =>
      (await ask((await withDays(HOLDS)).agent, { question })).answers

    it('gives the last word first, and marks what it changed wherever that is shown', async () => {
      const [first, ...rest] = await answersTo('How long is a seat held?')
      expect(first.text).to.equal('A seat is now held for 8 minutes.')
      expect(first.before?.map(({ text, bearing }) => [text, bearing])).to.eql([
        [HOLDS[0][1], 'earlier'],
        [HOLDS[2][0], undefined],
      ])
      expect(rest.filter(({ bearing }) => bearing === 'earlier').map(({ text }) => text)).to.have.members(
        HOLDS[0],
      )
    })

    it('is not displaced by a number of another kind', async () => {
      const [first] = await answersTo('How many seats can a buyer hold?')
      expect([first.text, first.bearing]).to.eql([HOLDS[0][1], undefined])
    })

    it('stays first, with its change after it, when the question is about the past', async () => {
      const [first] = await answersTo('How many minutes was a seat held originally?')
      expect(first.text).to.equal(HOLDS[0][1])
      expect(first.after?.at(-1)).to.include({ text: HOLDS[2][1], bearing: 'change' })
    })
  })

  it('carries nothing when the talk only moves on', async () => {
    const { agent } = await withDays([
      ['Cache the price list.', 'The price list is cached for an hour.', ...CHORE],
      ['Actually, indent with tabs instead.', 'Switched to tabs.'],
    ])
    const { answers } = await ask(agent, { question: 'How long is the price list cached?' })
    expect(everyAnswer(answers.slice(0, 1)).map(({ text }) => text)).to.eql([
      'Cache the price list.',
      'The price list is cached for an hour.',
    ])
  })

  it('needs more than a word in common and "instead" where many later turns have such a word', async () => {
    const decision = 'Puppeteer renders the invoices.'
    const crowd = Array.from({ length: 6 }, (_, at) => [
      [`Do invoices show tax ${at}?`, 'They do.'],
      [`Does chart ${at} render?`, 'It does.'],
    ]).flat()
    const first = async (...later: Days) => {
      const { agent } = await withDays([['Make PDFs.', decision], ...later])
      return firstAnswer(await ask(agent, { question: 'What renders the invoices?' }))
    }
    const aside = ['Actually, sort invoices by date instead.', 'Switched it.']
    expect(await first(...crowd, aside)).to.equal(decision)
    const change = ['Drop Puppeteer, render with Typst instead.', 'Switched it.']
    expect(await first(...crowd, aside, change)).to.contain('Typst')
  })

  it('is found past a long run of the assistant’s turns', async () => {
    const { repo, machine, owner, agent } = scratchProject()
    const steps = Array.from({ length: 40 }, (_, at) => ({ assistant: `Step ${at}.` }))
    const [request, proposal, ...reply] = toBeats(OVERRULED)
    writeClaudeSession(machine.home, {
      directory: repo.root,
      beats: [request, ...steps, proposal, ...reply],
    })
    await point(owner)
    for (const question of [STATUS, 'Is there a deadline in the middleware?'])
      expect(firstAnswer(await ask(agent, { question }))).to.contain('No. 503')
  })

  it('is given as it stood on an earlier date', async () => {
    const { agent } = await withDays([OVERRULED, ['503 was a mistake, go to 504.', 'Done.']])
    expect(firstAnswer(await ask(agent, { question: STATUS }))).to.contain('504')
    const then = await ask(agent, { question: STATUS, asOf: '2026-03-01' })
    expect(firstAnswer(then)).to.contain('503')
    expect(JSON.stringify(then)).not.to.contain('504')
  })

  it('is not changed by a turn that the reader cannot see', async () => {
    const { repo, machine, owner, agent } = await withDays([OVERRULED])
    await addPrivate(owner, { path: 'deals' })
    const before = await ask(agent, { question: STATUS })
    const beats = [{ person: '503 was a mistake, go to 504.' }, { read: `${repo.root}/deals/acme.md` }]
    writeClaudeSession(machine.home, { directory: repo.root, at: '2026-03-05T10:00:00Z', beats })
    await point(owner)
    expect(firstAnswer(await ask(owner, { question: STATUS }))).to.contain('504')
    expect(await ask(agent, { question: STATUS })).to.eql(before)
  })

  it('steps over a hidden turn on either side, and leaves no gap', async () => {
    const hidden = 'Wait, test it with curl -u admin:Zq7-mole-41x localhost'
    const [request, proposal, ...reply] = OVERRULED
    const answers = async (turns: Beat[], reader: 'owner' | 'agent') => {
      const project = scratchProject()
      writeClaudeSession(project.machine.home, { directory: project.repo.root, beats: turns })
      await point(project.owner)
      const all = []
      for (const question of [STATUS, 'Is there a deadline in the middleware?'])
        all.push(everyAnswer((await ask(project[reader], { question })).answers).map(({ text }) => text))
      return all
    }
    const person = { person: hidden }
    const beats = [{ person: request }, person, { assistant: proposal }, person, ...toBeats(reply)]
    expect((await answers(beats, 'owner')).flat()).to.include(hidden)
    expect(await answers(beats, 'agent')).to.eql(await answers(toBeats(OVERRULED), 'agent'))
  })

  it('reaches a model, a terminal and a teammate with the last word first', async () => {
    const { agent } = await withDays([OVERRULED, CHORE, ['503 was a mistake, go to 504.', 'Done.']])
    const reply = await ask(agent, { question: STATUS, limit: 1 })
    const plain = (text: string) => text
    const style = {
      columns: 100,
      bold: plain,
      dim: plain,
      cyan: plain,
      yellow: plain,
      red: plain,
      green: plain,
    }
    for (const text of [replyResult(reply).text, renderReply(reply, style)])
      expect(text).to.match(
        /go to 504.*Earlier, and may no longer hold: .*408.*Earlier, and may no longer hold: .*No\. 503/s,
      )
    expect(OwnerReply.parse(reply).answers).to.eql(reply.answers)
  })
})

describe('a question that was asked before', () => {
  it('gives way to the answer that it got', async () => {
    const { agent } = await withDays([
      [STATUS, 'It is 503, Service Unavailable.'],
      [STATUS, 'Let me search the memory.'],
    ])
    const { answers } = await ask(agent, { question: STATUS })
    expect(answers.map(({ text }) => text)).to.eql(['It is 503, Service Unavailable.'])
  })

  it('is still found by its words, and by asking what was asked', async () => {
    const { agent } = await withDays([[STATUS]])
    expect((await ask(agent, { question: STATUS })).status).to.equal('nothing')
    for (const question of ['timed-out request', 'Did I ask about the timed-out request status?'])
      expect(firstAnswer(await ask(agent, { question }))).to.equal(STATUS)
  })
})

describe('what a session holds besides speech', () => {
  async function withBeats(...beats: Beat[]) {
    const { repo, machine, owner, agent } = scratchProject()
    writeClaudeSession(machine.home, { directory: repo.root, beats })
    await point(owner)
    return agent
  }

  it('gives a failure with what was said next', async () => {
    const agent = await withBeats(
      { person: 'Get the suite green.' },
      { run: 'npm test', prints: 'Error: read ECONNRESET', exit: 1 },
      { todos: { 'Mend the suite': false } },
      { assistant: 'The server closes before the socket drains.' },
      { assistant: 'It now waits for the close event.' },
    )
    expect(firstAnswer(await ask(agent, { question: 'Have we seen read ECONNRESET before?' }))).to.match(
      /^\$ npm test.*ECONNRESET\nThe server closes.*\nIt now waits/s,
    )
  })

  it('gives a plan with the reply to it', async () => {
    const agent = await withBeats(
      { person: 'Plan it.' },
      { plan: 'Shard orders by region.' },
      { person: 'By tenant.' },
    )
    expect(firstAnswer(await ask(agent, { question: 'How are orders sharded?' }))).to.contain('By tenant.')
  })

  it('gives only the last version of a to-do list, as of the date asked', async () => {
    const list = (ticked: number, at: string): Beat => ({
      at,
      todos: { 'Peel walnuts': ticked > 0, 'Roast walnuts': ticked > 1, 'Bag walnuts': false },
    })
    const days = [0, 1, 2].flatMap((ticked): Beat[] => [
      { person: `Go on, day ${ticked}.`, at: `2026-03-0${ticked + 2}T09:00:00Z` },
      list(ticked, `2026-03-0${ticked + 2}T10:00:00Z`),
    ])
    const agent = await withBeats(...days)
    const ticks = async (asOf?: string) =>
      (await ask(agent, { question: 'walnuts', asOf })).answers.map(
        ({ text }) => text.split('[x]').length - 1,
      )
    expect([await ticks(), await ticks('2026-03-03')]).to.eql([[2], [1]])
  })
})
