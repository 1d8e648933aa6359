import { expect } from 'chai'
import fc from 'fast-check'
import { gistOf } from '../../src/facts/sentences/gist'
import { relate } from '../../src/facts/sentences/relate'
import { readStatements } from '../../src/facts/sentences/statement'
import { topicsOf } from '../../src/facts/sentences/topics'
import { seeded } from '../support/property'

const judge = (old: string, next: string) => relate(readStatements(old), readStatements(next))

describe('how a new sentence relates to an old one', () => {
  const cases = {
    corrects: [
      ['The retry limit is 3', 'The retry limit is 5'],
      ['The queue runs on Redis', 'We moved the queue from Redis to Postgres'],
      ['We use Jest', 'We switched from Jest to Vitest because it is faster'],
      ['The API supports XML', "The API doesn't support XML any more"],
      ['Sessions are stored in Redis', 'Sessions now live in Postgres'],
      ['The timeout for uploads is 30s', 'The upload timeout is 2 minutes (was 30s)'],
      ['The timeout must be 30s', 'The timeout must be 60s'],
      ['The port is 443 with TLS', 'The port is 8443 with TLS'],
      ['The log level is info', 'The log level is debug'],
      ['The database is Postgres', 'The database is MySQL'],
      ['Strict mode is on', 'Strict mode is off'],
      ['The timeout is 30s', 'Note - the timeout is 5s'],
      ['The timeout is 30s', 'The timeout is 5s because CI is slow'],
      ['The timeout is 30s', 'The timeout is now 5s. Uploads were hanging.'],
      ['Dana owns billing', 'Billing is now owned by Ravi'],
      ['The app requires Node 18', 'The app requires Node 20'],
    ],
    conflicts: [
      ['The default branch is main', 'The default branch was master'],
      ['The log level is info', 'The log level can be debug'],
      ['The timeout is 30s', 'The timeout should be 60s'],
      ['The timeout is 30s', 'The timeout is 5s if the cache is cold'],
      ['The timeout is 30s', 'The timeout is 5s locally'],
      ['The port is 80 (staging)', 'The port is 443 (production)'],
      ['The port is 80 without TLS', 'The port is 443 with TLS'],
      ['The release branch is main', 'The release branch is read-only'],
      ['The service is hosted on AWS', 'The service is hosted on GCP'],
      ['The founder of the guild is Ada', 'The founder of the guild is Grace'],
      ['Always squash commits', 'Never squash commits'],
      ['The retry limit is 3. Jobs are stored in Redis.', 'The retry limit is 5'],
      ['The timeout is 30s', 'The timeout is 5s in tests'],
      ['The cache mode is strict', 'The cache mode is tricky'],
      ['The cache mode is strict', 'The cache mode is now a problem'],
      ['The database is Postgres', 'The database is HUGE'],
      ['The timeout is 30s', 'The timeout is 5s, staging only'],
      ['The timeout is 30s', 'The timeout is 5s, which applies to staging only'],
      ['The timeout is 30s', 'The timeout is now 5s locally'],
      ['The timeout is 30s', 'Their timeout is 5s'],
      ['The timeout is 30s', 'Staging is different. The timeout is 5s'],
    ],
    unrelated: [
      ['The queue runs on Redis', 'We moved the queue from Redis to Postgres, but rolled it back'],
      ['The queue runs on Redis', 'We moved the queue from Redis to Postgres and then reverted.'],
      ['Rate limit is 100 per minute', 'Admin rate limit is 1000 per minute'],
      ['The timeout is 60s', 'The timeout is 1 minute'],
      ['The SDK supports Python', 'The SDK now supports Go'],
      ['The queue runs on Redis', 'We might move the queue from Redis to Postgres'],
      ['The queue runs on Redis', 'We have not moved the queue from Redis to Postgres'],
      ['Server one wrote fact 5', 'Server one wrote fact 6'],
      ['Love Is Blind was sung by Ada', 'Love Is War was sung by Grace'],
    ],
  }
  for (const [relation, examples] of Object.entries(cases))
    for (const [old = '', next = ''] of examples)
      it(`${relation}: "${old}", then "${next}"`, () => expect(judge(old, next)).to.equal(relation))

  it('retires nothing when a fragment beside the new value may say where it holds', () => {
    for (const next of ['the timeout is 5s', 'the timeout is now 5s']) {
      expect(judge('The timeout is 30s', next)).to.equal('corrects')
      for (const place of ['Staging', 'On CI', 'Load tests', 'If it is cold'])
        for (const joint of [' - ', ' — ', '; ', '. ', '\n'])
          for (const text of [place + joint + next, next + joint + place])
            expect(judge('The timeout is 30s', text), text).to.equal('conflicts')
    }
  })

  it('retires a setting for any new number, but not for a plan, a question or another subject', () => {
    const setting = fc.constantFrom('retry limit', 'pool size', 'port', 'queue depth')
    fc.assert(
      fc.property(setting, fc.nat(9999), fc.integer({ min: 1, max: 99 }), (name, value, more) => {
        const after = (text: string) => judge(`The ${name} is ${value}`, text)
        expect(after(`The ${name} is ${value + more}`)).to.equal('corrects')
        for (const text of [
          `The ${name} is ${value}`,
          `The ${name} might be ${value + more}`,
          `The ${name} is ${value + more}?`,
          `The admin ${name} is ${value + more}`,
        ])
          expect(after(text), text).to.equal('unrelated')
      }),
      seeded(100),
    )
  })

  it('reads any jumble of words, and never takes a sentence for a correction of a plain copy of itself', () => {
    const words = Object.values(cases)
      .flat(2)
      .flatMap((sentence) => sentence.split(' '))
    const text = fc.array(fc.oneof(fc.constantFrom(...words), fc.string({ unit: 'grapheme' })), {
      maxLength: 14,
    })
    fc.assert(
      fc.property(text, (parts) => {
        const statements = readStatements(parts.join(' '))
        expect(topicsOf(statements)).not.to.include('')
        if (statements.length === 1 && !statements[0]?.isChange)
          expect(relate(statements, statements)).to.equal('unrelated')
      }),
      seeded(1000),
    )
  })

  it('reads only the start of a very long text', () => {
    expect(readStatements('we moved a to b from '.repeat(50_000))).to.have.length(1)
  })
})

describe('gistOf', () => {
  it('is the same for a fact that differs in case, spacing, quotes or its full stop', () => {
    expect(gistOf('The queue runs on `Redis`.')).to.equal(gistOf('  queue  runs on redis'))
  })

  it('tells apart facts that differ in a symbol, a sign or the case of a flag', () => {
    const facts = [
      'use C',
      'use C++',
      'use C#',
      'x > 5',
      'x < 5',
      'x > -5',
      'pass -v',
      'pass -V',
      'run git add .',
      'run git add',
    ]
    expect(new Set(facts.map(gistOf)).size).to.equal(facts.length)
  })
})
