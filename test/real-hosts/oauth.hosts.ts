import { spawn } from 'node:child_process'
import { delimiter } from 'node:path'
import { expect } from 'chai'
import { knosJson, type Place } from '../support/cli'
import { openConsent, startOwnHttpsServe, untilPrinted } from '../support/oauth'
import { scratchRepo } from '../support/repo'
import { scratchMachine } from '../support/scratch'
import { CLIENTS, installClients, OFFLINE, play } from './clients'

/** How each client is given a remote server. Both want a terminal to log in from, which `script` gives them. */
const ADD = {
  'claude-code': (url: string) =>
    `claude mcp add --transport http knos ${url} && claude mcp login --no-browser knos`,
  codex: (url: string) =>
    `printf '[mcp_servers.knos]\\nurl = "${url}"\\n' >> ~/.codex/config.toml && codex mcp login --no-browser knos`,
}

describe('a real client, by OAuth', function () {
  this.timeout(600_000)
  let serving: Awaited<ReturnType<typeof startOwnHttpsServe>>

  before(async () => {
    serving = await startOwnHttpsServe()
  })
  after(() => serving.stop())

  for (const client of CLIENTS.filter(({ host }) => host in ADD))
    it(`${client.host} logs in, searches, and is named in the audit trail`, async () => {
      const { env } = scratchMachine({
        ...OFFLINE,
        ...serving.env,
        SSL_CERT_FILE: serving.env.NODE_EXTRA_CA_CERTS,
      })
      const place: Place = {
        cwd: scratchRepo({ 'a.md': 'a\n' }).root,
        env: { ...env, PATH: installClients() + delimiter + env.PATH },
      }
      client.prepare(place)
      const child = spawn('script', ['-qec', ADD[client.host](`${serving.url}/mcp`), '/dev/null'], {
        ...place,
        timeout: 120_000,
      })
      const login = untilPrinted(child)
      const consent = await openConsent(
        await login.printed(/https:[!-~]+\/oauth\/authorize[!-~]+(?=[^!-~])/),
        serving.send,
      )
      await serving.approve(consent.code)
      child.stdin.write(`${(await consent.wait()).redirect}\r`)
      const { code, output } = await login.ended
      expect(code, output).to.equal(0)

      await play(client, place, 'When is the ledger closed?', async function* () {
        expect(yield client.knos('search', { query: 'ledger' }))
          .to.include('closed monthly')
          .and.not.include('rounds')
        yield { say: 'Monthly.' }
      })
      const [entry] = (await knosJson(serving.place, 'audit')).entries
      expect(entry.client.toLowerCase()).to.include(client.host.split('-')[0])
    })
})
