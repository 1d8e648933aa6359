import { delimiter } from 'node:path'
import { expect } from 'chai'
import { QUOTED } from '../../src/mcp/tool'
import { knosJson, type Place } from '../support/cli'
import { scratchRepo } from '../support/repo'
import { scratchMachine } from '../support/scratch'
import { CLIENTS, installClients, OFFLINE, play } from './clients'

/** The hosts that give the model a result's JSON. The others give it the text. */
const PASS_JSON = ['claude-code', 'codex']

describe('what the real clients pass on to the model', function () {
  this.timeout(600_000)
  let place: Place

  before(async () => {
    const { env } = scratchMachine(OFFLINE)
    const files = {
      'README.md': 'Marmalade is boiled twice.\n',
      'long.md': 'A line of the log.\n'.repeat(5000),
    }
    place = { cwd: scratchRepo(files).root, env: { ...env, PATH: installClients() + delimiter + env.PATH } }
    for (const client of CLIENTS) client.prepare(place)
    await knosJson(place, 'connect', '--write')
    await knosJson(place, 'claim', 'invoices')
  })

  for (const client of CLIENTS)
    it(`${client.host} passes one form of each result, with its label and hints`, async () => {
      await play(client, place, 'Look around', async function* (opening) {
        expect(opening).not.to.include(QUOTED)
        const filled = { query: 'marmalade', as_of: '', on_behalf_of: '', from: '', override: '' }
        const found = yield client.knos('search', filled)
        expect(found).to.include('boiled twice').and.include(QUOTED)
        expect({ json: /\\"answers\\":/.test(found), text: found.includes('[README.md:1 | id') }).to.eql({
          json: PASS_JSON.includes(client.host),
          text: !PASS_JSON.includes(client.host),
        })
        expect(yield client.knos('read', { ref: 'long.md' })).to.include('More: read long.md:')
        expect(yield client.knos('claim', { topic: 'invoices' })).to.include('Work on something else')
        expect(yield client.knos('done', {})).to.include('You hold no such claim.')
        expect(yield client.knos('search', { query: 'jam', why: 'x' })).to.include('It takes: query')
        yield { say: 'Seen.' }
      })
    })
})
