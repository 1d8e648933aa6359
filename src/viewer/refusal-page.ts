import type { MiddlewareHandler } from 'hono'
import { html } from 'hono/html'

/** The page's own style sheet is behind the token, and the policy allows none inline. */
const STYLE_PATH = '/refusal.css'
const STYLE = `
  :root { color-scheme: light dark; background: light-dark(#f6f4f0, #141312); }
  body { display: grid; place-content: center; min-height: 80dvh; padding: 0 20px; text-align: center;
    font: 14px / 1.55 Inter, system-ui, sans-serif; color: light-dark(#23201c, #ece8e1); }
  h1 { margin: 0; font-size: 18px; font-weight: 600; }
  p { color: light-dark(#5c564d, #b3ada3); }`

/** Turns a refusal into a page where a person would otherwise be shown its JSON, as when an old tab is reloaded. */
export const refusalsAsPages: MiddlewareHandler = async (http, next) => {
  if (http.req.path === STYLE_PATH) return http.body(STYLE, 200, { 'content-type': 'text/css' })
  await next()
  const { status } = http.res
  if (status < 400 || !http.req.header('accept')?.includes('text/html')) return
  const { error } = (await http.res.json()) as { error: { message: string } }
  const [title, ...advice] = error.message.split(/(?<=\.) /)
  const parts = advice.join(' ').split('`')
  const page = await html`<!doctype html>
    <html lang="en">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>knos</title>
      <link rel="stylesheet" href="${STYLE_PATH}">
      <main>
        <h1>${title}</h1>
        <p>${parts.map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))}</p>
      </main>
    </html>`
  http.res = new Response(String(page), { status })
  http.header('content-type', 'text/html; charset=utf-8')
  return undefined
}
