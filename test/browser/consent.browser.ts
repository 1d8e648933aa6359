import { expect } from 'chai'
import { knosJson } from '../support/cli'
import { startLoopbackServer } from '../support/loopback-server'
import { plainClient, sdkClient, startOwnHttpsServe } from '../support/oauth'
import { MARKUP, openPage, sees } from './browser'

describe('the consent page', () => {
  let serving: Awaited<ReturnType<typeof startOwnHttpsServe>>
  let callback: Awaited<ReturnType<typeof startLoopbackServer>>
  const connect = (consent: (url: URL) => Promise<string>) =>
    sdkClient(`${serving.url}/mcp`, consent, {
      name: MARKUP,
      redirect: `${callback.url}/callback`,
      send: serving.send,
    })

  before(async () => {
    serving = await startOwnHttpsServe()
    callback = await startLoopbackServer(() => ({ body: 'Connected' }))
  })
  after(async () => {
    callback.stop()
    await serving.stop()
  })

  it("takes the SDK's client from a code to a search, and shows its name as text", async () => {
    const page = await openPage({ ignoreHTTPSErrors: true })
    const faults: string[] = []
    page.on('console', (message) => faults.push(message.text()))
    page.on('pageerror', (error) => faults.push(error.message))
    const agent = await connect(async (url) => {
      await page.goto(url.href)
      await sees(
        page,
        '<img src=x onerror=window.parsed=true>',
        new URL(callback.url).host,
        'they would read as you',
      )
      // Firefox asks for an icon by itself, and the page's policy rightly stops it.
      const unexpected = faults.filter((text) => !text.includes('/favicon.ico'))
      expect([await page.locator('img').count(), unexpected]).to.eql([0, []])
      const [, ...command] = (await page.locator('pre').innerText()).split(' ')
      expect(await knosJson(serving.place, ...command)).to.include({ approved: false })
      expect(page.url()).to.equal(url.href)
      await knosJson(serving.place, ...command, '--yes')
      await page.waitForURL(`${callback.url}/callback?*`)
      return page.url()
    })
    expect((await agent.call('search', { query: 'ledger' })).text)
      .to.include('closed monthly')
      .and.not.include('rounds')
  })

  it('tells the client when the person cancels', async () => {
    const page = await openPage({ ignoreHTTPSErrors: true })
    const client = await plainClient(`${serving.url}/mcp`, { redirect_uris: [callback.url] }, serving.send)
    await page.goto(client.linkWith())
    await page.getByRole('link', { name: 'Cancel' }).click()
    await page.waitForURL(`${callback.url}/?*`)
    expect(Object.fromEntries(new URL(page.url()).searchParams)).to.eql({
      error: 'access_denied',
      state: 'a b&c',
      iss: serving.url,
    })
  })
})
