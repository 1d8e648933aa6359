import { expect } from 'chai'
import fc from 'fast-check'
import type { Context } from '../../src/access/context'
import { exportFacts } from '../../src/actions/facts/export-facts'
import { importFacts } from '../../src/actions/facts/import-facts'
import { listFacts } from '../../src/actions/facts/list-facts'
import { restoreFact } from '../../src/actions/facts/restore-fact'
import { forget } from '../../src/actions/forget'
import { purge } from '../../src/actions/purge'
import { KnosError } from '../../src/errors'
import { readMarkdown } from '../../src/facts/formats/markdown'
import { readJson } from '../../src/facts/formats/read-json'
import { MINUTE } from '../../src/text/time'
import { scratchProject, textsOf } from '../support/project'
import { seeded } from '../support/property'
import { failsWith } from '../support/rejection'
import { FILES, note, QUEUE, sharedFacts } from './project'

const send = async (from: Context, to: Context, options = {}) =>
  importFacts(to, await exportFacts(from, options))
const current = async (context: Context) => (await listFacts(context)).facts.map(({ text }) => text).sort()

/** An export with each id replaced by its line's number, since every memory keys its own ids. */
async function exported(context: Context) {
  const { content } = await exportFacts(context)
  return readJson(content).facts.reduce((text, { id = '' }, at) => text.replaceAll(id, `#${at}`), content)
}

describe('export and import', () => {
  it('round-trips every field, so that the other memory also notices stale evidence', async () => {
    const [here, there] = [scratchProject(FILES), scratchProject(FILES)]
    const base = await note(here.agent, 'Backoff is linear', {
      kind: 'decision',
      about: 'retries',
      evidence: ['retryDelay', 'src/db.ts:1'],
    })
    await note(here.owner, 'Ten attempts fit\nin a minute, 日本語', {
      evidence: [base.id, 'https://example.com/a'],
    })
    await note(here.owner, 'Deploy with the blue script', { key: 'deploy' })
    await note(here.owner, 'A push is a deploy', { key: 'deploy' })
    await note(here.owner, 'The site is hosted on Heroku')
    await note(here.owner, 'The site is hosted on Fly.io')
    await note(here.owner, 'The site is hosted on Heroku')
    await forget(here.owner, { id: (await note(here.owner, 'Pelicans')).id, reason: 'noise' })

    expect(await send(here.owner, there.owner)).to.deep.equal({
      imported: 7,
      skipped: 0,
      retired: 0,
      conflicts: 0,
    })
    expect(await exported(there.owner)).to.equal(await exported(here.owner))
    expect(await send(here.owner, there.owner)).to.include({ imported: 0, skipped: 7 })
    expect(await send(there.owner, here.owner)).to.include({ imported: 0, retired: 0 })
    there.repo.write({ 'src/queue.ts': QUEUE.replace('* 1000', '** 2') })
    expect((await listFacts(there.owner, { stale: true })).facts).to.have.length(2)
  })

  it('merges two memories: the later act wins, and a look-alike is flagged', async () => {
    const [here, there] = [scratchProject(FILES), scratchProject(FILES)]
    const later = () => [here, there].map(({ machine }) => machine.advance(MINUTE))
    await note(there.owner, 'Deploy with the blue script', { key: 'deploy' })
    await note(there.owner, 'The retry limit is 3')
    await note(there.owner, 'Pelicans are the mascot')
    later()
    const mascot = await note(here.owner, 'pelicans are the mascot.')
    await note(here.owner, 'A push is a deploy', { key: 'deploy' })
    await note(here.owner, 'The retry limit is 5')
    await forget(here.owner, mascot)
    expect(await send(here.owner, there.owner)).to.deep.equal({
      imported: 2,
      skipped: 1,
      retired: 2,
      conflicts: 1,
    })
    expect(await current(there.owner)).to.deep.equal([
      'A push is a deploy',
      'The retry limit is 3',
      'The retry limit is 5',
    ])
    later()
    await restoreFact(here.owner, mascot)
    await send(here.owner, there.owner)
    expect(await current(there.owner)).to.include('Pelicans are the mascot')
  })

  it('leaves out private and personal facts unless asked, and they stay so once imported', async () => {
    const [here, there] = [scratchProject(FILES), scratchProject(FILES)]
    await note(here.owner, 'Staging has its own settings', { paths: ['.env'] })
    await note(here.owner, 'I like tea', { personal: true })
    expect(await exportFacts(here.owner)).to.include({ content: '', privateLeftOut: 1 })
    await send(here.owner, there.owner, { private: true })
    await send(here.owner, there.owner, { personal: true })
    expect(await textsOf(there.agent, 'staging')).to.deep.equal([])
    expect((await listFacts(there.owner)).facts.map(({ personal }) => personal)).to.deep.equal([false, true])
  })

  it('writes Markdown that reads back without doubles, and brings back nothing forgotten or purged', async () => {
    const { owner } = scratchProject(FILES)
    await note(owner, 'Never edit an invoice', { kind: 'constraint', about: 'billing' })
    const drain = await note(owner, 'Drain before a deploy', { paths: ['src/queue.ts'] })
    const mascot = await note(owner, 'Pelicans')
    const { content } = await exportFacts(owner, { format: 'md' })
    expect(content).to.equal(
      '# Facts\n\n## billing\n\n- **constraint:** Never edit an invoice\n\n## general\n\n- Pelicans\n\n## src/queue.ts\n\n- Drain before a deploy\n',
    )
    await forget(owner, drain)
    await purge(owner, mascot)
    expect(await importFacts(owner, { content })).to.include({ imported: 0, skipped: 3 })
    expect(await current(owner)).to.deep.equal(['Never edit an invoice'])
  })

  it("reads the bullets of an agent's notes file", () => {
    const notes = `---\ntags:\n  - front matter\n---\n# Shop\n\n- Use pnpm\n\n## Testing ##\n\n* Run the tests\n  before pushing\n  - Even the slow ones\n1. Before a release:\n\t- [x] bump the version\n\n\`\`\`yaml\n- code\n\`\`\`\n<!--\n- a comment\n-->\n* * *\nNever do this:\n\n- force-push\n\nProse is passed over.\n\n- Tag it\n-\n`
    expect(
      readMarkdown(notes.replaceAll('\n', '\r\n')).map(({ about, text }) => `${about}: ${text}`),
    ).to.deep.equal([
      'undefined: Use pnpm',
      'Testing: Run the tests before pushing',
      'Testing: Even the slow ones',
      'Testing: Before a release: bump the version',
      'Testing: Never do this: force-push',
      'Testing: Tag it',
    ])
  })

  it('keeps what gives a bullet its meaning', () => {
    const notes = `# Commands\n- Run the tests:\n  \`\`\`sh\n  npm test\n  \`\`\`\n# Git\n## Don'ts\n- Rebase\n\nBackend\n-------\n- Use spaces\n\nIt is old. Do not do any of\nthese things:\n\n- Delete tags\n## Avoiding locks\n- Batch writes\n`
    expect(readMarkdown(notes).map(({ about, text }) => `${about}: ${text}`)).to.deep.equal([
      'Commands: Run the tests: npm test',
      "Git: Don'ts: Rebase",
      'Backend: Use spaces',
      'Backend: Do not do any of these things: Delete tags',
      'Avoiding locks: Batch writes',
    ])
  })

  it('hides a fact whose subject is a private path, and shares none for its heading', async () => {
    const { owner, agent } = scratchProject(FILES)
    await importFacts(owner, { content: '## .env\n- Pelicans nest\n## src\n- Pelicans dive\n' })
    await importFacts(owner, { content: '{"text": "Pelicans fly", "about": "certs/site.pem"}' })
    expect(await textsOf(agent, 'pelicans')).to.deep.equal(['Pelicans dive'])
    expect(await sharedFacts(owner, 'src', 'pelicans')).to.deep.equal([])
  })

  it('hides the facts at any depth under a heading that is a private path', async () => {
    const { owner, agent } = scratchProject(FILES)
    await importFacts(owner, { content: '## .env\n### Keys\n- Pelicans nest\n## Birds\n- Pelicans dive\n' })
    expect(await textsOf(agent, 'pelicans')).to.deep.equal(['Pelicans dive'])
  })

  it('keeps a fact private however its paths are named, and names the fields that it passed over', async () => {
    const { owner, agent } = scratchProject(FILES)
    const facts = [
      { text: 'Pelicans nest', path: '.env' },
      { text: 'Pelicans sleep', Paths: ['.env'] },
      { text: 'Pelicans eat', paths: 'src/db.ts', path: ['.env'] },
      { Text: 'Pelicans dive', colour: 'white' },
    ]
    const content = facts.map((fact) => JSON.stringify(fact)).join('\n')
    expect(await importFacts(owner, { content })).to.deep.include({ imported: 4, ignoredFields: ['colour'] })
    expect(await textsOf(agent, 'pelicans')).to.deep.equal(['Pelicans dive'])
  })

  it('reads a JSON array, on one line or many, and names its bad item', async () => {
    const { owner } = scratchProject(FILES)
    await importFacts(owner, { content: JSON.stringify([{ text: 'Figs' }, { text: 'Plums' }]) })
    await importFacts(owner, {
      content: `\`\`\`json\n${JSON.stringify([{ text: 'Pears' }], null, 2)}\n\`\`\``,
    })
    const { message } = await failsWith(
      'bad_import',
      importFacts(owner, { content: '[{"text": "Dates"}, {}]' }),
    )
    expect(message).to.include('Item 2 has a missing or bad "text"')
    expect(await current(owner)).to.deep.equal(['Figs', 'Pears', 'Plums'])
  })

  it('carries over that a stale fact was confirmed, and an older export does not undo it', async () => {
    const [here, there] = [scratchProject(FILES), scratchProject(FILES)]
    const stale = async () => (await listFacts(there.owner, { stale: true })).facts
    await note(here.owner, 'Backoff grows', { evidence: ['src/queue.ts:4'] })
    const older = await exportFacts(here.owner)
    await importFacts(there.owner, older)
    for (const { repo, machine } of [here, there]) {
      repo.write({ 'src/queue.ts': `\n${QUEUE.replace('* 1000', '** 2')}` })
      machine.advance(MINUTE)
    }
    expect(await stale()).to.have.length(1)
    await note(here.owner, 'Backoff grows', { kind: 'decision', evidence: ['src/queue.ts:5'] })
    await send(here.owner, there.owner)
    await importFacts(there.owner, older)
    expect(await stale()).to.deep.equal([])
    expect(await exported(there.owner)).to.equal(await exported(here.owner))
  })

  it('takes the same words with a path added as the next version, not as a double', async () => {
    const [here, there] = [scratchProject(FILES), scratchProject(FILES)]
    await note(there.owner, 'Drain before a deploy', { kind: 'constraint' })
    await note(here.owner, 'Drain before a deploy', { paths: ['src/queue.ts'] })
    await send(here.owner, there.owner)
    expect((await listFacts(there.owner)).facts.map(({ kind, paths }) => [kind, paths])).to.deep.equal([
      ['constraint', ['src/queue.ts']],
    ])
  })

  it('reads JSON Lines that were pasted with a fence, a comment or a loosely written time', async () => {
    const { owner } = scratchProject(FILES)
    await importFacts(owner, {
      content: '```json\n# mine\n{"text": "Pelicans", "at": "2026-01-02 03:04:05+0100"}\n```',
    })
    expect((await listFacts(owner)).facts[0]).to.include({ text: 'Pelicans', at: '2026-01-02T02:04:05Z' })
  })

  it('rests an imported fact on the files that it cites, and drops a link that has a password', async () => {
    const { owner } = scratchProject(FILES)
    const cited = { kind: 'file', ref: '.env:1-2' }
    const evidence = [cited, { kind: 'url', ref: `https://ci:${'hunter'}2@ci.test/1` }]
    await importFacts(owner, { content: JSON.stringify({ text: 'Pelicans', evidence }) })
    expect((await listFacts(owner)).facts[0]).to.deep.include({ paths: ['.env'], evidence: [cited] })
  })

  it('imports nothing from a file with a bad line, and names the line', async () => {
    const { owner } = scratchProject(FILES)
    for (const [line, problem] of [
      ['{"text": ', 'Line 3 is not valid JSON'],
      ['{"text": "a", "kind": "rumour"}', 'Line 3 has a missing or bad "kind"'],
      ['7', 'Line 3 is not an object'],
      ...['file', 'pahts', 'file_path', 'private', 'visibility'].map((name) => [
        `{"text": "a", "${name}": "hr"}`,
        `Line 3 has "${name}", which knos does not know`,
      ]),
    ]) {
      const { message } = await failsWith(
        'bad_import',
        importFacts(owner, { content: `{"text": "Pelicans"}\n\n${line}` }),
      )
      expect(message).to.include(problem)
    }
    expect(await current(owner)).to.deep.equal([])
  })

  it('reads any text as facts with words in them, or refuses it clearly', () => {
    const piece = fc.oneof(
      fc.constantFrom('\n', '\n- ', '\n  * ', '\n## ', ':', '```', '<!--', '{"text":"a"}'),
      fc.string(),
      fc.json(),
    )
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        for (const read of [readMarkdown, (text: string) => readJson(text).facts])
          try {
            for (const { text } of read(pieces.join(''))) expect(text).to.match(/^\S/)
          } catch (error) {
            if (!(error instanceof KnosError)) throw error
          }
      }),
      seeded(300),
    )
  })
})
