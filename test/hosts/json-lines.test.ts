import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import { jsonLines } from '../../src/hosts/history/json-lines'
import { RecordBuffer } from '../../src/hosts/history/record-buffer'
import { shellFiles } from '../../src/hosts/history/shell-files'
import { withoutSpans } from '../../src/hosts/history/speech'
import { resolvePath } from '../../src/hosts/paths'
import { seeded } from '../support/property'
import { scratchDir, scratchMachine } from '../support/scratch'
import { writeClaudeSession } from '../support/sessions'
import { historyReader } from './read-history'

const SEEDED = seeded(150)
const awkward = fc.string({ unit: fc.constantFrom(...'ab"\\{}\n é語😀\u0001\u2028'), maxLength: 30 })
const record = fc.record({ text: awkward, inner: fc.record({ list: fc.array(awkward, { maxLength: 3 }) }) })

describe('a JSON Lines transcript', () => {
  const start = async () => {
    const machine = scratchMachine()
    const session = writeClaudeSession(machine.home, { directory: '/a/shop', beats: [{ person: 'One' }] })
    return { machine, session, read: await historyReader('claude-code', machine) }
  }
  const line = (content: unknown) => JSON.stringify({ type: 'user', message: { content } })

  it('leaves a half-written last line until it is whole', async () => {
    const { session, read } = await start()
    appendFileSync(session.file, line('Two').slice(0, 20))
    expect(read()).to.deep.include({ said: ['person: One'], skipped: 0 })
    appendFileSync(session.file, `${line('Two').slice(20)}\n`)
    expect(read()).to.deep.include({ said: ['person: Two'], skipped: 0 })
  })

  it('counts a broken line, and keeps the record that was glued to it', async () => {
    const { session, read } = await start()
    appendFileSync(session.file, `not json\n${line('Lost').slice(0, 39)}${line('Two')}\n\n${line('Three')}\n`)
    expect(read()).to.deep.include({ said: ['person: One', 'person: Two', 'person: Three'], skipped: 2 })
  })

  it('keeps the words beside a 20 MB image, and goes on after it', async () => {
    const { session, read } = await start()
    const image = { type: 'image', source: { data: 'A'.repeat(20_000_000) } }
    appendFileSync(session.file, `${line([image, { type: 'text', text: 'Two' }])}\n${line('Three')}\n`)
    expect(read()).to.deep.include({ said: ['person: One', 'person: Two', 'person: Three'], skipped: 0 })
  })

  it('starts over when the file is replaced by a shorter or a longer one', async () => {
    const { session, read } = await start()
    read()
    writeFileSync(session.file, `${line('Short')}\n`)
    expect(read().said).to.eql(['person: Short'])
    writeFileSync(session.file, `${line('Other')}\n${line('Longer')}\n`)
    expect(read().said).to.eql(['person: Other', 'person: Longer'])
  })

  it('yields each record once, wherever the writer pauses', () => {
    const file = join(scratchDir(), 'log.jsonl')
    const property = fc.property(fc.array(record), fc.nat(), (records, pause) => {
      const bytes = Buffer.from(records.map((each) => `${JSON.stringify(each)}\n`).join(''))
      writeFileSync(file, bytes.subarray(0, pause % (bytes.length + 1)))
      const first = [...jsonLines(file, 0)]
      writeFileSync(file, bytes)
      const lines = [...first, ...jsonLines(file, first.at(-1)?.end ?? 0)]
      expect(JSON.stringify(lines.flatMap((each) => each.records))).to.equal(JSON.stringify(records))
    })
    fc.assert(property, SEEDED)
  })

  it('cuts only the ends of strings in a long record, however its bytes arrive', () => {
    const property = fc.property(fc.array(awkward), fc.integer({ min: 1, max: 40 }), (strings, size) => {
      const bytes = Buffer.from(JSON.stringify(strings))
      const buffer = new RecordBuffer({ whole: 10, string: 8, total: 10_000 })
      for (let at = 0; at < bytes.length; at += size) buffer.add(bytes.subarray(at, at + size))
      const kept: string[] = JSON.parse(String(buffer.bytes()))
      expect(kept.map((text, at) => strings[at].startsWith(text) && text.length <= 9)).to.eql(
        strings.map(() => true),
      )
    })
    fc.assert(property, SEEDED)
  })

  it('drops a record that is too long even then', () => {
    const buffer = new RecordBuffer({ whole: 10, string: 8, total: 20 })
    buffer.add(Buffer.from(JSON.stringify(Array(50).fill(1))))
    expect(buffer.bytes()).to.equal(undefined)
  })
})

describe('wrapper tags', () => {
  const strip = withoutSpans(['note'])

  it('go, while the words around them and other tags stay', () => {
    expect(strip(['<note id="1">x</note> Keep <b>this</b>', '<note>cut short'])).to.equal('Keep <b>this</b>')
    expect(strip(['What does <note> mean?'])).to.equal('What does <note> mean?')
  })

  it('never leave their content behind', () => {
    const property = fc.property(fc.array(fc.tuple(awkward, awkward)), (pairs) => {
      const text = pairs.map(([own, wrapped]) => `${own}<note>${wrapped}</note>`).join('')
      expect(strip([text])).to.equal(
        pairs
          .map(([own]) => own)
          .join('')
          .trim(),
      )
    })
    fc.assert(property, SEEDED)
  })
})

describe('the files in a shell command', () => {
  const directory = scratchDir()
  writeFileSync(join(directory, 'on disk.txt'), '')
  mkdirSync(join(directory, 'conf'))
  writeFileSync(join(directory, 'conf/.env'), '')
  const files = (script: string) =>
    shellFiles(script, { directory, home: '/home/a' }).map(
      ({ action, path }) => `${action} ${path.replace(directory, '.')}`,
    )

  it('are what it prints, what it redirects, and other words that exist', () => {
    expect(files('cd conf && head -n 5 "$HOME/.aws/config" .env* 2>/dev/null')).to.eql([
      'read /home/a/.aws/config',
      'read ./conf/.env',
    ])
    expect(files('A=1 grep -r token on\\ disk.txt missing.txt 2>&1 >>log')).to.eql([
      'read ./on disk.txt',
      'edited ./log',
    ])
    expect(files("cat <<'EOF' > a.md\ncat is not run\nEOF\nnpm test")).to.eql(['edited ./a.md'])
  })

  it('include what a pattern matches, and a file in a commit', () => {
    expect(files('cat *.txt; git show HEAD~1:on\\ disk.txt')).to.eql([
      'read ./on disk.txt',
      'read ./on disk.txt',
    ])
  })

  for (const script of [
    'bash -lc "cat conf/.env | head"',
    'curl -H "Key: $(cat conf/.env)" localhost',
    'cat "$PWD/conf/.env"',
    'grep A "$(git rev-parse --show-toplevel)/conf/.env"',
    'FILE=conf/.env; cat $FILE',
    '(cd conf && make); cat conf/.env',
    'cd conf; make; cd -; cat conf/.env',
  ])
    it(`include the one in ${script}`, () => expect(files(script)).to.eql(['read ./conf/.env']))

  it('do not include a guess at a variable that leads nowhere', () => {
    expect(files("cat $TMPDIR/out.log; echo '$(cat conf/.env)'")).to.eql([])
  })

  it('are absolute paths, whatever the command', () => {
    const script = fc.array(
      fc.constantFrom('cat', 'cd', ' ', ' ', 'a', '"', "'", '\\', '>', '<<', '|', '\n', '$(', '*'),
    )
    const property = fc.property(script, (words) =>
      files(words.join('')).every((file) => /^\w+ [./]/.test(file)),
    )
    fc.assert(property, SEEDED)
  })
})

describe('a path in a history', () => {
  it('may be a Windows path or a URI', () => {
    expect(resolvePath('src/a.ts', 'C:\\Users\\a\\shop')).to.equal('C:\\Users\\a\\shop\\src\\a.ts')
    expect(resolvePath('file:///c%3A/Users/a/my%20shop')).to.equal('c:\\Users\\a\\my shop')
    expect(resolvePath('vscode-remote://wsl%2Bubuntu/home/a/100%')).to.equal('/home/a/100%')
  })
})
