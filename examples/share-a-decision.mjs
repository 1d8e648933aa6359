// Remembers a decision, opens its folder to a teammate, and closes it again.
// Run it in a git repo that has a src folder: node share-a-decision.mjs
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ask, createContext, remember, share, unshare } from 'knos'

const teammate = '0x70997970C51812dc3A010C7d01b50e0d17dc79C8'
const question = 'where do jobs live?'

// A scratch home and the embedded chain keep this off your own memory and off the network.
// `createContext()` alone uses the same memory as the command line.
const home = mkdtempSync(join(tmpdir(), 'knos-example-'))
const env = { PATH: process.env.PATH, KNOS_NETWORK: 'local', KNOS_KEYCHAIN: 'off' }
const context = createContext({ machine: { home, env } })

function print(label, { status, answers }) {
  console.log(`${label}: ${answers[0]?.text ?? status}`)
}

try {
  await remember(context, { fact: 'Jobs live in Postgres.', kind: 'decision', paths: ['src'] })
  print('You', await ask(context, { question }))

  await share(context, { folders: ['src'], reader: teammate, duration: '7d' })
  print('Teammate', await ask(context, { question, onBehalfOf: teammate }))

  await unshare(context, { folders: ['src'], reader: teammate })
  print('Teammate, after unshare', await ask(context, { question, onBehalfOf: teammate }))
} finally {
  context.close()
  rmSync(home, { recursive: true })
}
