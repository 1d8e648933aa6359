import { expect } from 'chai'
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core'
import type { Place } from '../support/cli'
import { startView } from '../support/view'
import { launchBrowser } from './launch'

/** Would show as an element, and set a flag, were it ever parsed. It has no slash, so it can name a file. */
export const MARKUP = '<img src=x onerror="window.parsed=true">'

/** What the browser logs once the viewer has stopped, or been started again. */
const FROM_AN_OLD_TAB = /ERR_CONNECTION_REFUSED|status of 401|disallowed MIME type .+application\/json/

let browser: Browser
const views: View[] = []
let cleanUps: (() => Promise<unknown>)[] = []

before(async () => {
  browser = await launchBrowser()
})

after(() => browser?.close())

afterEach(async () => {
  const running = cleanUps.map((cleanUp) => cleanUp())
  cleanUps = []
  await Promise.allSettled(running)
  await Promise.all(views.splice(0).map((view) => view.stop()))
  await Promise.all(running)
})

/** Opens an empty page, which is closed when the test ends. */
export async function openPage(options: BrowserContextOptions = {}) {
  const page = await browser.newPage(options)
  page.setDefaultTimeout(20_000)
  cleanUps.push(() => page.close())
  return page
}

type View = Awaited<ReturnType<typeof startView>>

/** Runs `knos view` for one test, and opens it at a view. */
export async function openView(place: Place, hash: string, options: BrowserContextOptions = {}) {
  const view = await startView(place)
  views.push(view)
  return { ...(await visit(view, hash, options)), stop: view.stop }
}

/**
 * Makes a project and runs one `knos view` on it, for all the tests of the `describe` that calls this. Returns a
 * function that opens a fresh page at a view, and gives it with all that `make` returned.
 */
export function sharedView<Made extends { place: Place }>(make: () => Made | Promise<Made>) {
  let made: Made
  let view: View
  before(async () => {
    made = await make()
    view = await startView(made.place)
  })
  after(() => view?.stop())
  return async (hash: string, options: BrowserContextOptions = {}) => ({
    ...made,
    ...(await visit(view, hash, options)),
  })
}

/**
 * When the test ends, the page must have thrown nothing, broken no policy, asked no other origin for anything,
 * and parsed no remembered text.
 */
async function visit(view: View, hash: string, options: BrowserContextOptions) {
  const page = await browser.newPage(options)
  const faults: string[] = []
  const requests: string[] = []
  page.setDefaultTimeout(20_000)
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()))
  page.on('request', (request) => requests.push(request.url()))
  cleanUps.push(async () => {
    const parsed = await page.evaluate('window.parsed ?? document.querySelector("img[src=x]") !== null')
    await page.close()
    const outside = requests.filter(
      (url) => !url.startsWith(new URL('/', view.url).href) && !url.startsWith('data:'),
    )
    const unexpected = faults.filter((text) => !FROM_AN_OLD_TAB.test(text))
    expect({ faults: unexpected, parsed, outside }).to.eql({ faults: [], parsed: false, outside: [] })
  })
  await page.goto(`${view.url}#${hash}`)
  await page.locator('main > *').waitFor()
  return { page, requests }
}

/** Waits until each text is to be seen there. */
export async function sees(within: Page | Locator, ...texts: (string | RegExp)[]) {
  for (const text of texts) await within.getByText(text).filter({ visible: true }).first().waitFor()
}

export function press(within: Page | Locator, name: string | RegExp) {
  return within.getByRole('button', { name, exact: true }).click()
}

export function region(page: Page, name: string) {
  return page.getByRole('region', { name, exact: true })
}

/** The label of the element that has the focus, or else its text. */
export function focused(page: Page) {
  return page.evaluate<string>('document.activeElement.ariaLabel ?? document.activeElement.textContent')
}

/** A list that gains an entry each time the page calls this operation. */
export function callsTo(page: Page, name: string) {
  const calls: string[] = []
  page.on(
    'request',
    (request) => new URL(request.url()).pathname.endsWith(`/api/${name}`) && calls.push(name),
  )
  return calls
}
