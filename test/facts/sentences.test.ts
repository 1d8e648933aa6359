import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import { gistOf } from '../../src/facts/sentences/gist'
import { relate } from '../../src/facts/sentences/relate'
import { readStatements } from '../../src/facts/sentences/statement'
import { topicsOf } from '../../src/facts/sentences/topics'
import { seeded } from '../support/property'

const judge = (old: string, next: string) => relate(readStatements(old), readStatements(next))
const pairs: { old: string; new: string; label: string }[] = readFileSync(
  join(__dirname, '../../bench/data/supersession-tuning.jsonl'),
  'utf8',
)
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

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

  it('retires none of the model-labelled facts that should be kept', () => {
    const lost = pairs.filter((pair) => pair.label === 'keep' && judge(pair.old, pair.new) === 'corrects')
    expect(lost).to.deep.equal([])
  })

  it('retires or flags every model-labelled fact that was replaced', () => {
    const missed = pairs.filter(
      (pair) => pair.label === 'retire' && judge(pair.old, pair.new) === 'unrelated',
    )
    expect(missed).to.deep.equal([])
  })

  it('reads any jumble of words, and never takes a sentence for a correction of a plain copy of itself', () => {
    const words = pairs.flatMap((pair) => pair.new.split(' '))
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
