/** A line imports only from its own or those below. docs/architecture.md says what each folder is for. */
const LAYERS = [
  'cli',
  'server viewer hooks demo',
  'mcp',
  'actions',
  'memories hub team clones backup distill doctor eval',
  'search facts claims brief',
  'sharing remote market',
  'access sources',
  'hosts project',
  'store chain repo secrets mcp-client',
  'text',
]

const inside = (folders) => `^src/(${folders.replaceAll(' ', '|')})/`
const rule = (name, from, to) => ({ name, severity: 'error', from, to })
const only = (name, folders, path) => rule(name, { path: '^src/', pathNot: inside(folders) }, { path })

module.exports = {
  forbidden: [
    ...LAYERS.slice(1).map((line, above) =>
      rule('layers', { path: inside(line) }, { path: inside(LAYERS.slice(0, above + 1).join(' ')) }),
    ),
    only('only-the-store-runs-sql-on-a-memory', 'store/memory', '^src/store/memory/sql\\.ts'),
    only('only-access-makes-a-scope', 'access', '^src/store/memory/seal-scope\\.ts'),
    only('sqlite-stays-in-store', 'store', 'node_modules/better-sqlite3'),
    only('viem-stays-near-the-chain', 'chain sharing remote market', 'node_modules/viem/'),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
}
