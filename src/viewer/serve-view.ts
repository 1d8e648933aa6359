import { randomBytes } from 'node:crypto'
import { requireOwner } from '../access/admit'
import { type Context, SERVER_LOOK_EVERY_MS } from '../access/context'
import { httpTransport } from '../remote/transports/http'
import { checkoutToRead, refresh } from '../sources/refresh'
import { createViewApp } from './app'
import { atStart } from './repos'

export type ServeViewOptions = {
  /** Any free one by default. */
  port?: number | undefined
}

export type Viewer = {
  repo: string
  /** The page, with this launch's token. */
  url: string
  /** Leads to the page once. For a browser's command line, which other users of the machine can read. */
  launchUrl: string
  close: () => Promise<void>
}

/** Catches up with the repo and serves the viewer on loopback. Returns where, and how to stop it. */
export async function serveView(context: Context, { port = 0 }: ServeViewOptions = {}): Promise<Viewer> {
  requireOwner(context, 'open the viewer')
  const checkout = await checkoutToRead(atStart(context))
  await refresh(context, checkout)
  // Every path on the page is from the top of the repo, wherever the command was run.
  const atTop = { ...context, cwd: checkout.repo.root, lookEvery: SERVER_LOOK_EVERY_MS }
  const [token, ticket] = [secret(), secret()]
  const { url, close } = await httpTransport.listen(
    { port },
    (origins) => createViewApp(atTop, { origins, token, ticket }).fetch,
  )
  return { repo: checkout.repo.name, url: `${url}/${token}/`, launchUrl: `${url}/${ticket}`, close }
}

function secret(): string {
  return randomBytes(16).toString('hex')
}
