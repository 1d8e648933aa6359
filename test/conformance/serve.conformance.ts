import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer, request } from 'node:http'
import { join } from 'node:path'
import { expect } from 'chai'
import { installClients } from '../real-hosts/clients'
import { knosJson } from '../support/cli'
import {
  approvedBy,
  freePort,
  openConsent,
  plainClient,
  startOwnHttpsServe,
  untilPrinted,
} from '../support/oauth'
import { cleanEnv, scratchDir } from '../support/scratch'
import { ledgerProject, startServe } from '../support/sharing'

const PACKAGE = '@modelcontextprotocol/conformance'
/** Only the second has scenarios for an authorization server. */
const [RELEASE, PREVIEW] = ['0.1.16', '0.2.0-alpha.12']
/** The rest are for what `serve` does not offer, such as prompts, or call tools that only the suite's own server has. */
const SCENARIOS = ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection']

/** Starts the suite, which needs Node 22. */
function conformance(version: string, args: string[], env: Record<string, string> = {}) {
  const program = join(installClients([`${PACKAGE}@${version}`], `conformance-${version}`), 'conformance')
  const home = scratchDir('conformance')
  const node = process.env.KNOS_TEST_NODE || process.execPath
  return untilPrinted(spawn(node, [program, ...args], { cwd: home, env: cleanEnv(home, env) }))
}

describe("MCP's conformance suite", function () {
  this.timeout(600_000)

  describe('with a token', () => {
    let url: string
    let stop: () => Promise<unknown>

    // The suite sends no token, so the public URL is a proxy that adds one, and changes nothing else.
    before(async () => {
      const { place, owner } = ledgerProject()
      const port = await freePort()
      url = `http://127.0.0.1:${port}/mcp`
      const serving = await startServe(place, '--oauth', '--public-url', url)
      const added: { authorization?: string } = {}
      const proxy = createServer((asked, reply) => {
        const options = { method: asked.method, headers: { ...asked.headers, ...added } }
        const passed = request(serving.url + asked.url, options, (answer) =>
          answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
        )
        asked.pipe(passed)
      })
      await once(proxy.listen(port, '127.0.0.1'), 'listening')
      stop = () => serving.stop().then(() => proxy.close())
      await knosJson(place, 'share', 'docs', '--with', 'myself')
      added.authorization = `Bearer ${(await (await plainClient(url)).connect(approvedBy(owner))).access_token}`
    })
    after(() => stop())

    for (const scenario of SCENARIOS)
      it(`passes ${scenario}`, async () => {
        const { code, output } = await conformance(RELEASE, ['server', '--url', url, '--scenario', scenario])
          .ended
        expect(output).to.match(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/)
        expect(code).to.equal(0)
      })
  })

  it('passes for the authorization server on HTTPS, and warns only that it has no metadata documents', async () => {
    const { url, env, send, approve, stop } = await startOwnHttpsServe()
    try {
      const port = String(await freePort())
      const { registered } = await plainClient(
        url,
        { redirect_uris: [`http://127.0.0.1:${port}/callback`] },
        send,
      )
      const flags = [
        '--url',
        url,
        '--client-id',
        registered.client_id,
        '--resource',
        `${url}/mcp`,
        '--port',
        port,
      ]
      const results = scratchDir('results')
      const run = conformance(PREVIEW, ['authorization', ...flags, '-o', results], env)
      const consent = await openConsent(await run.printed(/https:\S+\/oauth\/authorize\S+(?=\s)/), send)
      await approve(consent.code)
      await fetch((await consent.wait()).redirect)
      const { code, output } = await run.ended
      const faults = readdirSync(results, { recursive: true, encoding: 'utf8' })
        .filter((file) => file.endsWith('checks.json'))
        .flatMap((file) => JSON.parse(readFileSync(join(results, file), 'utf8')))
        .filter(({ status }) => status !== 'SUCCESS')
      expect(faults.map(({ id, status }) => [id, status])).to.eql([
        ['authorization-server-metadata-cimd', 'WARNING'],
      ])
      expect(output)
        .to.match(/metadata-endpoint: 1 passed, 0 failed/)
        .and.match(/code-grant: 1 passed, 0 failed/)
      expect(code).to.equal(0)
    } finally {
      await stop()
    }
  })
})
