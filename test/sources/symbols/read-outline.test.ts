import { expect } from 'chai'
import fc from 'fast-check'
import { readOutline } from '../../../src/sources/symbols/read-outline'
import { createImportResolver } from '../../../src/sources/symbols/resolve-import'
import { seeded } from '../../support/property'
import { SAMPLES } from './samples'

for (const [language, { path, text, symbols, imports, others = [] }] of Object.entries(SAMPLES))
  describe(`the outline of ${language}`, () => {
    it('lists each definition with its kind, container and lines', async () => {
      const listed = (await readOutline(path, text))?.symbols.map(
        ({ kind, container, name, line, endLine }) =>
          `${kind} ${container ? `${container}.` : ''}${name} ${line}-${endLine}`,
      )
      expect(listed).to.deep.equal(symbols)
    })

    it('resolves imports to files of the repo, and libraries to none', async () => {
      const resolve = createImportResolver([path, ...others, ...Object.values(imports).flat()])
      const found = (await readOutline(path, text))?.imports ?? []
      const resolved = Object.fromEntries(found.map(({ specifier }) => [specifier, resolve(path, specifier)]))
      expect(resolved).to.deep.equal(imports)
    })

    it('resolves no import to a file that the reader does not see', () => {
      const resolve = createImportResolver([path])
      expect(Object.keys(imports).flatMap((specifier) => resolve(path, specifier))).to.deep.equal([])
    })

    it('gives lines inside the file for code that is half written', async () => {
      const place = fc.nat(text.length)
      await fc.assert(
        fc.asyncProperty(place, place, fc.string({ unit: 'grapheme' }), async (from, to, typed) => {
          const broken = text.slice(0, from) + typed + text.slice(to)
          const outline = await readOutline(path, broken)
          for (const { line, endLine } of outline?.symbols ?? [])
            expect(line).to.be.within(1, endLine) && expect(endLine).to.be.at.most(broken.split('\n').length)
          const resolve = createImportResolver(others)
          for (const { specifier } of outline?.imports ?? [])
            expect(others).to.include.members(resolve(path, specifier))
        }),
        seeded(25),
      )
    })
  })

describe('readOutline', () => {
  it('leaves other languages to text search', async () => {
    for (const path of ['README.md', 'Makefile', 'c', 'a.rs/notes'])
      expect(await readOutline(path, 'fn a() {}')).to.equal(undefined)
  })

  const DEFINED = {
    'a.c': [
      'struct server server;\nextern int far;\nstatic char *name, table[4], set = 1;\nint declared(void);\nAPI int (*hook)(int a) ATTR;\nint f() { int local; }',
      'server name table set f',
    ],
    'a.py': [
      'WIDTH, HEIGHT = 3, 4\n(low, high) = span\nthing.part = 1\ndef f():\n    a, b = 1, 2',
      'WIDTH HEIGHT low high f',
    ],
    'a.ts': [
      'export const { get, put: [first = other], ...rest } = make({ hook() {} })\nconst { join } = path',
      'get first rest hook',
    ],
    'a.rs': [
      'impl jobs::Queue<T> { fn push() {} }\nimpl Read for io::Pipe { fn read() {} }',
      'Queue.push Pipe.read',
    ],
  }
  for (const [path, [text, names]] of Object.entries(DEFINED))
    it(`finds names that are declared together, bare or under a path, in ${path}`, async () => {
      const { symbols = [] } = (await readOutline(path, text)) ?? {}
      expect(
        symbols.map(({ container, name }) => (container ? `${container}.${name}` : name)),
      ).to.have.members(names.split(' '))
    })

  it('takes `.` and a final slash for the folder, though a file has the same name', () => {
    const resolve = createImportResolver(['lib.js', 'lib/index.js'])
    for (const specifier of ['.', './', '../lib/'])
      expect(resolve('lib/a.js', specifier)).to.eql(['lib/index.js'])
    expect(resolve('lib/a.js', '../lib')).to.eql(['lib.js'])
  })

  it('gives the line of each import', async () => {
    expect((await readOutline('a.py', '\n\nimport os'))?.imports).to.deep.equal([
      { specifier: 'os', line: 3 },
    ])
  })

  it('still reads the next file after one that is nested absurdly deep', async () => {
    await readOutline('a.ts', '('.repeat(20_000))
    await readOutline('a.rb', `x = ${'"#{'.repeat(2000)}`)
    await readOutline('a.rb', `${'a <<HEREDOC_NAME, '.repeat(500)}\n`)
    await readOutline(
      'a.py',
      Array.from({ length: 1200 }, (_, depth) => `${' '.repeat(depth)}if a:`).join('\n'),
    )
    expect((await readOutline('a.rb', 'def pay; end'))?.symbols[0]?.name).to.equal('pay')
  })
})
