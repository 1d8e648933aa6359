import { readFileSync, writeFileSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import { createRules } from '../../src/access/rules'
import { toRule } from '../../src/access/to-rule'
import { listFacts } from '../../src/actions/facts/list-facts'
import { remember } from '../../src/actions/remember'
import { show } from '../../src/actions/show'
import { parseRpcUrls } from '../../src/chain/network-choice'
import { KnosError } from '../../src/errors'
import { HOSTS } from '../../src/hosts/hosts'
import { decodeHeader } from '../../src/market/protocol'
import { findRepo } from '../../src/repo/find-repo'
import { resolveRepoPath } from '../../src/repo/paths'
import { findPeriod } from '../../src/search/period'
import { createImportResolver } from '../../src/sources/symbols/resolve-import'
import { parseOrigin } from '../../src/text/origin'
import { DAY } from '../../src/text/time'
import { readHistory } from '../hosts/read-history'
import { scratchProject } from '../support/project'
import { seeded } from '../support/property'
import { scratchMachine } from '../support/scratch'
import { SESSION_FORMATS } from '../support/sessions'

/** Text made of a grammar's own pieces, with some noise. */
const jumble = (...pieces: string[]) =>
  fc
    .array(
      fc.oneof(
        { arbitrary: fc.constantFrom(...pieces), weight: 9 },
        { arbitrary: fc.string({ unit: 'binary', maxLength: 2 }), weight: 1 },
      ),
      { maxLength: 7 },
    )
    .map((parts) => parts.join(''))

/** Returns what a parser gives, or undefined if it refuses clearly. Any other error fails the test. */
async function orRefused<Result>(parse: () => Result) {
  try {
    return await parse()
  } catch (error) {
    if (error instanceof KnosError) return undefined
    throw error
  }
}

function forAll<Value>(values: fc.Arbitrary<Value>, runs: number, check: (value: Value) => unknown) {
  return fc.assert(
    fc.asyncProperty(values, async (value) => void (await check(value))),
    seeded(runs),
  )
}

/** Checks what a parser gives for each input that it takes. It must take some and refuse some, or nothing was checked. */
async function forAllTaken<Result>(
  inputs: fc.Arbitrary<string>,
  runs: number,
  parse: (typed: string) => Result | undefined | Promise<Result | undefined>,
  check: (result: Result, typed: string) => unknown,
) {
  const outcomes = new Set<string>()
  await forAll(inputs, runs, async (typed) => {
    const result = await orRefused(() => parse(typed))
    outcomes.add(result === undefined ? 'refused' : 'taken')
    if (result !== undefined) await check(result, typed)
  })
  expect([...outcomes]).to.have.members(['taken', 'refused'])
}

const anyValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom('constructor', '__proto__', 1e300, ''),
)

describe('the parser of', () => {
  const { repo, owner, machine } = scratchProject({ 'src/a.ts': 'export function walnut() {}\n\n// End\n' })
  const found = findRepo(machine, repo.root)
  const paths = jumble('src', 'a.ts', '/', '\\', '..', '.', ' ', 'e\u0301', '\0', repo.root, 'x'.repeat(300))

  it('typed paths gives one spelling, inside the repo', async () => {
    const resolve = (typed: string) => resolveRepoPath(found, repo.root, typed)
    for (const typed of [
      'src/a.ts',
      './src//a.ts',
      'src\\a.ts',
      'src/../src/a.ts',
      join(repo.root, 'src/a.ts'),
    ])
      expect(resolve(typed), typed).to.equal('src/a.ts')
    await forAllTaken(paths, 500, resolve, (path) => {
      expect(path)
        .to.equal(path.normalize())
        .and.not.match(/\\|\/\/|\/$|(^|\/)\.\.(\/|$)/)
      expect(isAbsolute(path)).to.equal(false)
    })
  })

  it('private rules hides any file that is named as it is on disk', () =>
    forAll(fc.stringMatching(/^[ab#[(][ab *?[\]!#(){}+^$|é-]{0,6}[ab*\])]$/), 200, (name) => {
      repo.write({ [name]: '' })
      const patterns = [toRule(owner, found, name)]
      repo.write({ [name]: null })
      expect(createRules({ patterns, followed: [], allowed: [], outer: [] }).markedAs(name)).to.equal(name)
    }))

  it('private rules takes no pattern that would break every later read', () =>
    forAllTaken(
      jumble('*', '**', '[', ']', 'z-a', '!', '\\', '/', '(', '?', 'src', '^'),
      500,
      (typed) => toRule(owner, found, typed),
      (rule) => {
        const rules = createRules({ patterns: [rule, 'pay/'], followed: [], allowed: [], outer: [] })
        rules.ruleFor('src/a.ts')
        expect(rules.markedAs('pay/a.md')).to.equal('pay/a.md')
        expect(rules.namesMarkedPath?.('see src/a.ts and pay/a.md')).to.equal(true)
      },
    ))

  const references = jumble(
    'src/a.ts',
    'walnut',
    ':',
    '#L',
    '-',
    '0',
    '1',
    '3',
    '99999999999',
    'http://',
    'abc1234',
    '/',
  )

  const mayBeGood = fc.oneof(references, fc.constantFrom('src/a.ts', 'src/a.ts:1', 'src/a.ts#L1-3'))

  it('references shows the lines that were named, and only what the file says', async () => {
    const textsAt = async (ref: string) => {
      const { answers } = await show(owner, { ref })
      return answers.length > 0 ? answers.map(({ text }) => text) : undefined
    }
    expect((await textsAt('src/a.ts:1'))?.join()).to.include('function walnut')
    await forAllTaken(mayBeGood, 150, textsAt, (texts) => {
      for (const text of texts) expect(readFileSync(join(repo.root, 'src/a.ts'), 'utf8')).to.include(text)
    })
  })

  it('evidence cites the file or link that was typed, or refuses clearly', () => {
    let written = 0
    const cite = (typed: string) => remember(owner, { fact: `Fig${written++} ripens`, evidence: [typed] })
    return forAllTaken(mayBeGood, 100, cite, async ({ id }, typed) => {
      const cited = (await listFacts(owner)).facts.find((fact) => fact.id === id)?.evidence
      expect(cited, typed).to.have.length(1)
      expect(cited?.[0].ref).to.match(typed.includes('://') ? /:\/\// : /^src\/a\.ts/)
    })
  })

  const urls = jumble(
    'http://',
    'https://',
    'localhost',
    'example.com',
    ':',
    '80',
    '@',
    '/',
    'mcp',
    ' ',
    ',',
    '[::1]',
  )

  it('server URLs gives an origin, encrypted unless it is this machine', async () => {
    const parse = (typed: string) => parseOrigin(typed, {})
    expect(['https://example.com/mcp', 'http://localhost:8080/'].map(parse)).to.eql([
      'https://example.com',
      'http://localhost:8080',
    ])
    await forAllTaken(urls, 2000, parse, (origin) => {
      expect(origin).to.match(/^https:|^http:\/\/(localhost|127\.|\[::1\])/)
      expect(parse(origin)).to.equal(origin)
    })
  })

  it('RPC lists gives only HTTP URLs that were typed', async () => {
    const list = ['http://localhost:1/a', 'http://localhost:2/b']
    expect(parseRpcUrls(list.join(','))).to.eql(list)
    await forAllTaken(urls, 1000, parseRpcUrls, (parsed, typed) => {
      for (const url of parsed) {
        expect(new URL(url).protocol).to.match(/^https?:$/)
        expect(typed).to.include(url)
      }
    })
  })

  it('payment headers reads back any JSON', () =>
    forAll(fc.json(), 200, (json) => {
      expect(decodeHeader(Buffer.from(json).toString('base64'))).to.eql(JSON.parse(json))
    }))

  it('periods in a question gives a span that runs forwards', () => {
    expect(findPeriod('two days ago', 20_000 * DAY).period?.from).to.be.within(19_996 * DAY, 19_999 * DAY)
    return forAll(
      jumble(
        'last ',
        'past ',
        '0 ',
        '999 ',
        'a few ',
        'two ',
        'days ',
        'year ',
        'ago ',
        'monday ',
        'on 2026-02-31 ',
        'on 2026-13-01 ',
      ),
      2000,
      (question) => {
        const { period, rest } = findPeriod(question, 20_000 * DAY)
        if (period) expect(period.from).to.be.below(period.to)
        else expect(rest).to.equal(question)
      },
    )
  })

  it('imports leads only to other files that it was given', () => {
    const files = 'ts py go rs rb java php c h cs sol'
      .split(' ')
      .flatMap((end) => [`src/a.${end}`, `src/b/b.${end}`])
    const resolve = createImportResolver(files)
    expect(resolve('src/a.ts', './b/b.js')).to.eql(['src/b/b.ts'])
    const specifiers = jumble('.', '..', '/', '\\', '::', 'src', 'a', 'b', 'crate', 'super', '*', '.js', '@')
    return forAll(fc.tuple(fc.constantFrom(...files), specifiers), 2000, ([from, specifier]) => {
      expect(files.filter((file) => file !== from)).to.include.members(resolve(from, specifier))
    })
  })

  for (const { name, hooks } of HOSTS.filter((host) => host.hooks))
    it(`${name}'s hook payloads gives a well-formed call for any JSON`, () => {
      const field = (...likely: unknown[]) => fc.oneof(fc.constantFrom(...likely), anyValue)
      const input = fc.dictionary(
        fc.constantFrom('file_path', 'filePath', 'command', 'replacements'),
        field('a.ts'),
      )
      const payloads = fc.record({
        hook_event_name: field('PreToolUse', 'BeforeTool', 'SessionStart'),
        agent_action_name: field('pre_write_code'),
        tool_name: field('Edit', 'Write', 'apply_patch', 'write_file'),
        tool_input: fc.oneof(input, anyValue),
        tool_info: fc.oneof(input, anyValue),
        cwd: field('/shop', 'C:\\shop', 'file:///%'),
        workspace_roots: field(['/shop']),
        session_id: anyValue,
      })
      return forAll(payloads, 300, (payload) => {
        const { event, conversation, directory, paths: edited } = hooks.parse(payload)
        expect(event).to.be.oneOf(['start', 'edit', 'end', 'other'])
        for (const value of [conversation, directory, ...edited]) expect(value).to.be.a('string')
      })
    })

  for (const { name, host, write } of SESSION_FORMATS.filter(
    (format) => !/editor|OpenCode/.test(format.name),
  ))
    it(`${name}'s transcripts reads on past a record with any one value changed`, () => {
      const elsewhere = scratchMachine()
      const beats = [
        { person: 'One' },
        { edit: '/shop/a.ts' },
        { shell: 'cat b' },
        { assistant: 'Two' },
        { person: 'Last' },
      ]
      const { file } = write(elsewhere.home, { directory: '/shop', beats })
      const lines = readFileSync(file, 'utf8').trimEnd().split('\n')
      const last = lines.findIndex((line) => line.includes('Last'))
      const changes = fc.tuple(fc.integer({ min: 1, max: last - 1 }), fc.nat(20), anyValue)
      return forAll(changes, 200, async ([line, position, value]) => {
        let seen = 0
        const changed = JSON.parse(lines[line], (_, old) => (seen++ === position ? value : old))
        writeFileSync(file, `${lines.with(line, JSON.stringify(changed)).join('\n')}\n`)
        const { events, turns } = await readHistory(host, elsewhere)
        expect(turns.at(-1)?.text).to.equal('Last')
        for (const { at } of events) expect(new Date(at).getTime()).to.equal(at)
      })
    })
})
