import { expect } from 'chai'
import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { hooksEditor, jsonServerEditor } from '../../src/hosts/config/json-editors'
import { hookGroup } from '../../src/hosts/config/setup'
import { tomlServerEditor } from '../../src/hosts/config/toml-editor'
import { seeded } from '../support/property'

const SEEDED = seeded(300)
const entry = { command: 'C:\\Program Files\\node.exe', args: ['knos.js', 'mcp'] }
const group = hookGroup('node /a/knos.js hook x', 5)
const server = jsonServerEditor({ file: 'a.json', syntax: 'jsonc' }, 'servers', entry)
const hooks = hooksEditor({
  kind: 'hooks',
  file: 'a.json',
  syntax: 'jsonc',
  events: { Start: group, End: group },
  shell: { posix: 'sh' },
})
const toml = tomlServerEditor('a.toml', 'mcp_servers', entry)

/** Returns whether the old text is still there, in order, among what was added. */
function keepsEveryCharacter(before: string, after: string) {
  let at = 0
  for (const char of after.split('')) if (char === before[at]) at++
  return at === before.length
}

describe('editing JSON', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\n\t', '\r\n    ', ' // a, "b" }\n', ' /* ], */ ', '\n\n  ')
  const container = (open: string, close: string, members: fc.Arbitrary<string>[]) =>
    fc
      .tuple(
        fc.tuple(...members.map((member) => fc.option(fc.tuple(gap, member, gap), { freq: 3 }))),
        fc.boolean(),
        gap,
      )
      .map(([chosen, trailing, last]) => {
        const body = chosen.flatMap((parts) => parts?.join('') ?? []).join(',')
        return `${open}${body}${body && trailing ? ',' : ''}${last}${close}`
      })
  const named = (key: string, value: fc.Arbitrary<string>) => value.map((text) => `"${key}": ${text}`)
  const other = fc.constantFrom('1', '"a,//b"', '{ "command": "x" }', '[ ]')
  const config = container('{', '}', [
    named('first', other),
    named('servers', container('{', '}', [named('a', other), named('b', other)])),
    named(
      'hooks',
      container('{', '}', [named('Start', container('[', ']', [other, other])), named('Stop', other)]),
    ),
  ])

  it('adds only its own text, once, and takes exactly that away, in any layout', () => {
    const property = fc.property(config, (before) => {
      const after = hooks.add(server.add(before))
      const value = parse(after)
      expect([value.servers.knos, value.hooks.Start.at(-1), value.hooks.End]).to.eql([entry, group, [group]])
      expect(keepsEveryCharacter(before, after)).to.equal(true)
      expect(hooks.add(server.add(after))).to.equal(after)
      expect(server.remove(hooks.remove(after, before) ?? '', before)).to.equal(before)
    })
    fc.assert(property, SEEDED)
  })

  it('follows the indentation and line ends of the file', () => {
    const editor = jsonServerEditor({ file: 'a', syntax: 'jsonc' }, 'servers', { command: 'k' })
    expect(editor.add('{\r\n\t"a": 1 // one\r\n}')).to.equal(
      '{\r\n\t"a": 1, // one\r\n\t"servers": {\r\n\t\t"knos": {\r\n\t\t\t"command": "k"\r\n\t\t}\r\n\t}\r\n}',
    )
  })

  it('keeps what a person added to an entry of theirs, and gives that entry back', () => {
    const before = '{"servers": {"knos": {"command": "old", /* mine */ "env": {"A": "1"}}}}'
    const after = server.add(before)
    expect(parse(after).servers.knos).to.eql({ ...entry, env: { A: '1' } })
    expect(server.remove(after, before)).to.equal(before)
  })

  it("updates and removes its hook inside a group that holds someone else's", () => {
    const shared = (...commands: string[]) => ({
      hooks: commands.map((command) => ({ type: 'command', command })),
    })
    const after = hooks.add(
      JSON.stringify({ hooks: { Start: [shared("'/old place/knos.js' hook x", 'lint')] } }),
    )
    expect(parse(after).hooks.Start[0].hooks[0].command).to.equal('node /a/knos.js hook x')
    expect(parse(hooks.remove(after, '') ?? '')).to.eql({ hooks: { Start: [shared('lint')] } })
  })

  it('writes to the last of two blocks with one key, which is the one that a parser keeps', () => {
    const twice = [
      '{"servers": {"a": 1}, "hooks": {"Start": [1]}, "servers": {"b": 2}, "hooks": {"End": [2]}}',
      '{"servers": {"a": 1}, "servers": {}, "hooks": {"Start": [1], "Start": []}}',
    ]
    for (const before of twice) {
      const after = hooks.add(server.add(before))
      const value = JSON.parse(after)
      expect([value.servers.knos, value.hooks.Start, value.hooks.End.at(-1)]).to.eql([entry, [group], group])
      for (const original of [before, ''])
        expect(server.remove(hooks.remove(after, original) ?? '', original)).to.equal(before)
    }
  })

  it('takes its own entries out of a block that a parser discards', () => {
    const lost = JSON.stringify({
      servers: { knos: { args: ['/a/knos.js', 'mcp'] } },
      hooks: { Start: [group] },
    })
    const before = `${lost.slice(0, -1)},"servers":{"b":2},"hooks":{}}`
    const without = '{"servers":{},"hooks":{"Start":[]},"servers":{"b":2},"hooks":{}}'
    expect(hooks.add(server.add(before))).to.equal(hooks.add(server.add(without)))
    expect(server.remove(hooks.remove(before, '') ?? '', '')).to.equal(without)
  })

  it('starts a missing, blank or comment-only file', () => {
    for (const before of [undefined, '', ' \n', '// later'])
      expect(parse(server.add(before))).to.eql({ servers: { knos: entry } })
    expect(server.remove(server.add(undefined), '')).to.equal(undefined)
  })

  it('refuses what the host would not load, and says where', () => {
    const strict = jsonServerEditor({ file: 'a.json', syntax: 'json' }, 'servers', entry)
    expect(() => strict.add('{\n// no\n}')).to.throw(/a.json was left as it is.*line 2/)
    expect(() => server.add('{"a": }')).to.throw(/value expected on line 1/)
    expect(() => server.add('[]')).to.throw(/not a JSON object/)
    expect(() => server.add('{"servers": []}')).to.throw(/"servers" is not an object/)
    expect(() => hooks.add('{"hooks": {"End": {}}}')).to.throw(/"hooks.End" is not a list/)
  })
})

describe('editing TOML', () => {
  it('adds only its own lines, once, and takes exactly those away', () => {
    const tables = fc.subarray([
      'model = "x"   # mine',
      "path = 'C:\\Users\\a'",
      '# [mcp_servers.knos]',
      '',
      '[mcp_servers."a.b"]\ncommand="x"',
      '[projects."C:\\\\a b"]\nlist = [\n  [1],\n]',
      '# the end',
    ])
    const property = fc.property(
      tables,
      fc.constantFrom('\n', '\r\n'),
      fc.boolean(),
      (lines, newline, ends) => {
        const before = (lines.join('\n') + (ends ? '\n' : '')).replaceAll('\n', newline)
        const after = toml.add(before)
        expect(after.startsWith(before)).to.equal(true)
        expect(after).to.include('command = "C:\\\\Program Files\\\\node.exe"')
        expect(toml.add(after)).to.equal(after)
        expect(toml.remove(after, before) ?? '').to.equal(before)
      },
    )
    fc.assert(property, seeded(60))
  })

  it('leaves what the host wrote after its table', () => {
    const later = '\n# trusted\n[hooks.state]\na = 1\n'
    const text = `${toml.add('a = 1\n')}\n[mcp_servers.knos.tools.search]\napproval = "auto"\n${later}`
    expect(toml.remove(text, 'a = 1\n')).to.equal(`a = 1\n${later}`)
  })

  it('takes a quoted name for the same table', () => {
    const after = toml.add('# mine\n[mcp_servers."knos"]\ncommand = "old" # note\ntool_timeout_sec = 9\n')
    expect(after.match(/^\[/gm)).to.have.length(1)
    expect(after).to.include('# mine').and.include('tool_timeout_sec = 9').and.include('knos.js')
  })

  it('adds to an inline table of servers', () => {
    const before = 'mcp_servers = { a = { command = "x" } } # mine\n'
    expect(toml.add(before)).to.include('knos.js').and.include('# mine')
    expect(toml.remove(toml.add(before), before)).to.equal(before)
  })

  it('refuses a file that does not parse', () => {
    for (const text of ['a = ', '[a]\n[a]\n']) expect(() => toml.add(text)).to.throw(/does not parse as TOML/)
  })
})
