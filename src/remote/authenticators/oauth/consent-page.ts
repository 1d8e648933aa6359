import { createHash } from 'node:crypto'
import { html, raw } from 'hono/html'
import { MINUTE } from '../../../text/time'
import { describeRedirect, NOT_FROM_OTHERS } from './approvals'
import { OAUTH_LIMITS } from './limits'
import type { Pending } from './requests'
import { OAUTH_PATHS } from './site'

type Html = ReturnType<typeof html>

const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 34rem; margin: 10vh auto; padding: 0 1rem; overflow-wrap: anywhere }
  h1 { font-size: 1.4rem }
  dl { display: grid; grid-template-columns: max-content 1fr; gap: .25rem 1rem }
  dd { margin: 0; font-weight: 600 }
  dt, [role=status] { opacity: .75 }
  pre { padding: 1rem; border-radius: .5rem; background: #8882; font-size: 1.15rem; white-space: pre-wrap; user-select: all }
  .warning { padding-left: 1rem; border-left: .25rem solid #d97706 }`

/** A failed question is asked again: the tunnel may be back in a moment. */
const SCRIPT = `
  const line = document.querySelector('[role=status]')
  async function wait() {
    const asked = fetch('${OAUTH_PATHS.wait}', { method: 'POST', body: line.dataset.ticket })
    const { status, redirect } = await asked.then((reply) => reply.json()).catch(() => ({}))
    if (status === 'approved') return location.replace(redirect)
    if (status !== 'ended') return setTimeout(wait, status ? 200 : 3000)
    document.querySelector('pre').remove()
    line.textContent = 'The code has expired. Reload this page for a new one.'
  }
  wait()`

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
  'cache-control': 'no-store',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
}

/** Returns the page that shows a request's code. `html` escapes every value, so what a client chose is only text. */
export function consentPage(
  { client, redirect, resource, code, ticket }: Pending,
  cancel: string,
): Promise<Response> {
  return page(
    200,
    'Let an agent read through knos?',
    html`<dl>
        <dt>It calls itself</dt><dd><bdi>${client.name}</bdi></dd>
        <dt>Access goes to</dt><dd>${describeRedirect(redirect)}</dd>
        <dt>It would read</dt><dd>what ${resource.team ? 'this team' : "this server's owner"} shares with you</dd>
      </dl>
      <p>Run this on your own machine. It lists the folders, and approves only once you add <code>--yes</code>.</p>
      <pre>knos approve ${code}</pre>
      <p class="warning">${NOT_FROM_OTHERS} Give this code to nobody.</p>
      <p role="status" data-ticket="${ticket}">Waiting for you. The code lasts ${OAUTH_LIMITS.requestMs / MINUTE} minutes.</p>
      <noscript><p>This page needs JavaScript to go on.</p></noscript>
      <p><a href="${cancel}">Cancel</a></p>
      <script type="module">${raw(SCRIPT)}</script>`,
  )
}

/** Returns the page for a request that cannot be approved. `back` tells the client why. */
export function refusalPage(reason: string, back: string | undefined): Promise<Response> {
  const link = back && html`<p><a href="${back}">Go back to ${new URL(back).hostname}</a></p>`
  return page(400, 'knos refused this request', html`<p>${reason}</p>${link}`)
}

async function page(status: number, title: string, body: Html): Promise<Response> {
  const whole = await html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title}</title>
      <style>${raw(STYLE)}</style>
      <main><h1>${title}</h1>${body}</main>
    </html>`
  return new Response(String(whole), { status, headers: HEADERS })
}
