import { expect } from 'chai'
import { readMarkdown } from '../../src/facts/formats/markdown'

const textsIn = (notes: string) => readMarkdown(notes).map(({ text }) => text)

describe('a prohibition in Markdown', () => {
  const ways = [
    '§\n',
    '§:\n\n',
    '**§**\n',
    '__§__\n\n',
    '**§:**\n',
    '⚠️ *§*\n',
    '> **§**\n\n',
    '<summary>§</summary>\n\n',
    '# §\n',
    '## §\n\nSome words first.\n\n',
    '**§**\nSome words first.\n\nAnd more of them.\n\n',
    '- Use pnpm\n**§**\n',
    '§\n---\n',
    '**§**\n---\n',
  ]
  const lists = [
    '- Push to main',
    '1. Push to main',
    '**Git**\n- Push to main',
    'In git:\n- Push to main',
    '- Git\n  - Push to main',
    '### Git\n- Push to main',
  ]

  for (const ban of ['Never', 'DO NOT', 'Things we don’t do', 'Off limits', '禁止', 'Niemals'])
    it(`reaches its bullet as "${ban}", however it is written and whatever is between`, () => {
      for (const way of ways)
        for (const list of lists) {
          const notes = way.replace('§', ban) + list
          expect(textsIn(notes).at(-1), notes).to.match(new RegExp(`${ban}.* Push to main$`))
        }
    })

  const cases: [notes: string, facts: string[]][] = [
    ['**Never**\n- Push to main\n\n**Always**\n- Rebase', ['Never: Push to main', 'Always: Rebase']],
    [
      '## Never\n### Exceptions\n- Push docs\n## Tests\n- Run them',
      ['Never: Exceptions: Push docs', 'Run them'],
    ],
    ['- Never\n  - Git\n    - Push\n- Rebase', ['Never: Git', 'Never: Git: Push', 'Rebase']],
    ['- Never:\n- Push\n- Always:\n- Rebase', ['Never: Push', 'Always: Rebase']],
    ['- Git\n\n  Never:\n  - Push\n- Rebase', ['Git', 'Git: Never: Push', 'Rebase']],
    ['- Use pnpm\nNever do this:\n- Push', ['Use pnpm', 'Never do this: Push']],
    ['These are banned. Ask Dana why.\n\n- Push', ['These are banned. Ask Dana why. Push']],
    ['- Push\n\nNever do any of the above.', ['Push (Never do any of the above.)']],
    ['## What will get you paged\n- Push', ['What will get you paged: Push']],
    ['## Off\u00a0limits\n-\u00a0Push', ['Off limits: Push']],
    ['## ❌\n- Push', ['❌: Push']],
    ['> Never:\n> - Push', ['Never: Push']],
    ['- Never push\n- Rebase', ['Never push', 'Rebase']],
    ['- No\n## Tests\n- Run them', ['No', 'Run them']],
  ]
  for (const [notes, facts] of cases)
    it(`governs just its own bullets in ${JSON.stringify(notes)}`, () =>
      expect(textsIn(notes)).to.deep.equal(facts))
})

describe('a heading in Markdown', () => {
  it('gives its kind to the bullets at any depth under it, unless they name their own', () => {
    const notes = `## Constraints\n### API\n- a\n- **state:** b\n## Known pitfalls\n- c\n## Design decisions\n- d\n## Release checklist\n- e\n## Never\n- f\n## State management\n- g\n\n**Gotchas**\n- h\n## Stored procedures\n- i`
    expect(readMarkdown(notes).map(({ kind }) => kind)).to.deep.equal([
      'constraint',
      'state',
      'pitfall',
      'decision',
      'procedure',
      'constraint',
      undefined,
      'pitfall',
      undefined,
    ])
  })
})
