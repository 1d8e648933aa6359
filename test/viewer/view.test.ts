import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, watch, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect } from 'chai'
import type { View } from '../../src/access/view'
import { claim } from '../../src/actions/claim'
import { status } from '../../src/actions/status'
import { assetPath } from '../../src/assets'
import { OPERATIONS } from '../../src/viewer/operations'
import { serveView } from '../../src/viewer/serve-view'
import { knos } from '../support/cli'
import { scratchProject } from '../support/project'
import { scratchDir } from '../support/scratch'
import { startView } from '../support/view'

const READER = '0x70997970C51812dc3A010C7d01b50e0d17dc79C8'

/** Not `fetch`, which will not send a Host of the caller's choosing. */
async function send(url: string, headers: Record<string, string> = {}, body?: string) {
  const sent = request(url, { method: body === undefined ? 'GET' : 'POST', headers, agent: false }).end(body)
  const [response] = await once(sent, 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

describe("the viewer's server", () => {
  let project: ReturnType<typeof scratchProject>
  let view: View
  let origin: string

  before(async () => {
    project = scratchProject({ 'src/queue.txt': 'Jobs live in Postgres.\n', 'src/src/inner.txt': 'Inner.\n' })
    view = await serveView({ ...project.owner, cwd: join(project.repo.root, 'src') })
    origin = new URL(view.url).origin
    await claim(project.agent, { topic: 'queue migration' })
  })
  after(() => view.close())

  const linesOf = async (name: string, input: object = {}) =>
    (await send(`${view.url}api/${name}`, { origin }, JSON.stringify(input))).body
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  const resultOf = async (name: string, input?: object) => (await linesOf(name, input)).at(-1).result

  /** Tries every file and operation, with a body that would release the claim. */
  async function expectEveryRouteRefused(base: string, headers: Record<string, string>, code: string) {
    const files = ['', ...readdirSync(assetPath('view'))].map((name) => send(base + name, headers))
    const calls = Object.keys(OPERATIONS).map((name) => send(`${base}api/${name}`, headers, '{"id":1}'))
    for (const { status, body } of await Promise.all([...files, ...calls])) {
      expect(status).to.be.oneOf([401, 403])
      expect(JSON.parse(body)).to.have.keys('error').and.nested.include({ 'error.code': code })
    }
    expect((await status(project.owner)).claims).to.have.length(1)
  }

  it('gives nothing without the token', () => expectEveryRouteRefused(`${origin}/`, { origin }, 'no_token'))

  it("gives nothing for a part of the token, or for another launch's", async () => {
    await expectEveryRouteRefused(`${view.url.slice(0, -2)}/`, { origin }, 'no_token')
    const other = await serveView(project.owner)
    await other.close()
    await expectEveryRouteRefused(origin + new URL(other.url).pathname, { origin }, 'no_token')
  })

  it('gives nothing to a foreign Origin, even with the token', async () => {
    for (const foreign of ['https://example.com', 'null', 'http://127.0.0.1:1'])
      await expectEveryRouteRefused(view.url, { origin: foreign }, 'wrong_origin')
  })

  it('gives nothing to a foreign Host, even with the token', async () => {
    for (const host of [`example.com:${new URL(origin).port}`, '127.0.0.1:1'])
      await expectEveryRouteRefused(view.url, { origin, host }, 'wrong_host')
  })

  it('runs no operation without an Origin, or for a GET', async () => {
    expect((await send(`${view.url}api/done`, {}, '{"id":1}')).status).to.equal(403)
    expect((await send(`${view.url}api/status`, { origin })).status).to.equal(404)
    expect((await status(project.owner)).claims).to.have.length(1)
  })

  it('serves the page under a strict policy, and lets nothing be cached', async () => {
    const { status, headers, body } = await send(view.url)
    expect(status).to.equal(200)
    expect(body).to.include('<title>knos</title>')
    expect(headers).to.include({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' })
    const policy: string = headers['content-security-policy']
    expect(policy).to.include("default-src 'none'").and.include("require-trusted-types-for 'script'")
    expect(new Set(policy.split('; ').flatMap((rule) => rule.split(' ').slice(1)))).to.have.keys(
      "'none'",
      "'self'",
      "'script'",
    )
  })

  it("serves no file but the page's own", async () => {
    for (const path of ['..%2F..%2Fknos.js', 'api/constructor', 'grammars'])
      expect((await send(view.url + path)).status).to.equal(404)
  })

  it('lets the launch link be used once', async () => {
    expect((await send(view.launchUrl)).headers.location).to.equal(new URL(view.url).pathname)
    expect((await send(view.launchUrl)).status).to.equal(401)
  })

  it('refuses a body of the wrong shape or size', async () => {
    const statusOf = async (body: string) => (await send(`${view.url}api/ask`, { origin }, body)).status
    for (const body of ['{', '[]', '{"question":7}', '{"question":"jobs","onBehalfOf":"someone"}'])
      expect(await statusOf(body), body).to.equal(400)
    const tooLong = await send(`${view.url}api/ask`, { origin, 'content-length': '600000' }, '{')
    expect(tooLong.status).to.equal(413)
  })

  it('takes no folder for a repo, and no address for somebody to ask', async () => {
    const other = scratchProject(undefined, project.machine)
    await status(other.owner)
    const statusIn = (repo: string) =>
      send(`${view.url}api/status?${new URLSearchParams({ repo })}`, { origin }, '{}')
    expect((await statusIn('shop')).body).to.include(project.repo.root)
    for (const repo of [other.repo.root, project.repo.root, '..', 'src', ''])
      expect(JSON.parse((await statusIn(repo)).body).error.code, repo).to.equal('unknown_repo')
    const [{ error }] = await linesOf('ask', { question: 'jobs', from: origin })
    expect(error.hint).to.include('knos join')
  })

  it("passes on an action's own error", async () => {
    const [{ error }] = await linesOf('ask', { question: 'jobs', since: 'soon' })
    expect(error).to.include({ code: 'bad_date', message: '"soon" is not a date.' })
    expect(error.hint).to.include('7d')
  })

  it('reads paths from the top of the repo, wherever it was started', async () => {
    expect((await resultOf('previewShare', { folders: ['src'] })).files).to.eql([
      'src/queue.txt',
      'src/src/inner.txt',
    ])
  })

  it('reports the steps of a share before its result, and can undo it', async () => {
    const lines = await linesOf('share', { folders: ['src'], reader: READER })
    expect(lines.slice(0, -1)).to.deep.include({ step: `Sending to ${await resultOf('networkName')}` })
    expect(lines.at(-1).result.transaction).to.match(/^0x[\da-f]{64}$/)
    expect((await resultOf('grants')).grants[0]).to.include({ path: 'src', reader: READER, live: true })
    await resultOf('unshare', { folders: ['src'], reader: READER })
    expect((await resultOf('grants')).grants).to.eql([])
    expect((await resultOf('audit')).entries).to.eql([])
    expect((await resultOf('verifyAudit')).intact).to.equal(true)
  })

  it('lets shares and looks at the chain overlap, as they do with two tabs', async () => {
    const look = () => resultOf('grants')
    const give = (folder: string) => resultOf('share', { folders: [folder], reader: READER })
    const results = await Promise.all([look(), give('src'), look(), give('src/src'), look()])
    expect(results).not.to.include(undefined)
    expect((await look()).grants).to.have.length(2)
  })
})

describe('knos view', () => {
  it('prints one document with a loopback link, opens the browser by another, and stops cleanly', async () => {
    const { place } = scratchProject()
    const folder = scratchDir()
    const [browser, opened] = [join(folder, 'browser'), join(folder, 'opened')]
    writeFileSync(
      browser,
      `#!/bin/sh\nprintf %s "$1" > "${opened}.part" && mv "${opened}.part" "${opened}"\n`,
      { mode: 0o755 },
    )
    const watcher = watch(folder)
    const view = await startView({ ...place, env: { ...place.env, BROWSER: browser } }, [])
    try {
      while (!existsSync(opened)) await once(watcher, 'change')
      const launchUrl = readFileSync(opened, 'utf8')
      expect(view.url).to.match(/^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\/$/)
      expect(launchUrl).not.to.include(new URL(view.url).pathname.slice(0, -1))
      expect((await fetch(launchUrl)).url).to.equal(view.url)

      const taken = await knos(place, 'view', '--no-open', '--port', new URL(view.url).port)
      expect(taken).to.include({ code: 1, stdout: '' })
      expect(taken.stderr).to.include('EADDRINUSE')
    } finally {
      watcher.close()
      const { code, stdout } = await view.stop()
      expect(code).to.equal(0)
      expect(JSON.parse(stdout)).to.eql({ url: view.url, repo: 'shop' })
    }
  })

  it('goes on serving when no browser opens', async () => {
    const { place } = scratchProject()
    const view = await startView(
      { ...place, env: { ...place.env, BROWSER: join(scratchDir(), 'absent') } },
      [],
    )
    try {
      while (!view.output.stderr.includes('No browser opened')) await once(view.child.stderr, 'data')
      expect((await fetch(view.url)).status).to.equal(200)
    } finally {
      await view.stop()
    }
  })

  it('says so outside a repo', async () => {
    const { place } = scratchProject()
    const { code, stderr } = await knos({ ...place, cwd: scratchDir() }, 'view', '--no-open')
    expect(code).to.equal(1)
    expect(stderr).to.include('git')
  })
})
