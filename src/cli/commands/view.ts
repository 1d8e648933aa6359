import { serveView } from '../../viewer/serve-view'
import { type Body, outcome } from '../command'
import { openBrowser } from '../open-browser'

export const body: Body<{ open: boolean; port?: number }> = async ({ context, options, report }) => {
  const { repo, url, launchUrl, close } = await serveView(context, options)
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve))
  report(
    outcome({ url, repo }, (data, { bold, dim }) =>
      [
        `The memory of ${bold(data.repo)} is at`,
        `  ${data.url}`,
        dim('Keep the link to yourself. Ctrl-C stops it.'),
      ].join('\n'),
    ),
  )
  if (options.open)
    openBrowser(context.machine, launchUrl, () =>
      context.onNotice('No browser opened. Open the link yourself.'),
    )
  await stopped
  await close()
  return undefined
}
