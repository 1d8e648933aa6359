import { type Context, SERVER_LOOK_EVERY_MS } from '../../access/context'
import { type OfferPreview, previewOffer } from '../../actions/selling/preview-offer'
import { insecureFlag } from '../../remote/insecure-flag'
import type { SellOptions } from '../../server/sell'
import { type Body, type Outcome, outcome } from '../command'
import { blocks, indent, lines, section } from '../render/layout'
import { exposureRows, facts } from '../render/sharing'
import type { Style } from '../terminal'
import { untilStopped } from '../until-stopped'

type Options = Omit<SellOptions, 'folders'> & { acp?: boolean; dryRun?: boolean; json?: boolean }

type Started = { started: Outcome; close(): Promise<void> }

export const body: Body<Options> = async ({ context, args: folders, options, report }) => {
  if (options.dryRun)
    return outcome(await previewOffer(context, { ...options, folders }), (preview, style) =>
      blocks(
        renderExposure(preview, style),
        section('Files', preview.files.join('\n'), style),
        'Nothing was put on sale.',
      ),
    )

  // With --json there is one document, and it holds the preview.
  const onPreview = options.json
    ? undefined
    : (preview: OfferPreview): void => report(outcome(preview, renderExposure))
  const start = options.acp ? startOnAcp : startOnHttp
  const { started, close } = await start(
    { ...context, lookEvery: SERVER_LOOK_EVERY_MS },
    { ...options, folders, onPreview },
  )
  const stopped = untilStopped()
  report(started)
  await stopped
  await close()
  return undefined
}

async function startOnHttp(context: Context, options: SellOptions): Promise<Started> {
  const { close, ...selling } = await (await import('../../server/sell')).sell(context, options)
  const started = outcome(selling, ({ url, publicUrl, price, token, network, payTo, settler }, style) => {
    const rows = [
      ['price', `${price} ${token.symbol} on ${network}, also for a question that finds nothing`],
      ['paid to', payTo],
      ['fees from', settler ?? 'the facilitator'],
    ] as const
    return blocks(
      lines(`Selling at ${url} until you press Ctrl-C.`, indent(facts(rows, style))),
      `Buyers run:\n${indent(style.cyan(`knos buy ${publicUrl} "<question>" --max ${price} --network ${network}${insecureFlag(publicUrl)}`))}`,
    )
  })
  return { started, close }
}

async function startOnAcp(context: Context, options: SellOptions): Promise<Started> {
  const { sellOnAcp } = await import('../../actions/selling/sell-on-acp')
  const { close, sweep, ...selling } = await sellOnAcp(context, options)
  const started = outcome(
    selling,
    ({ payTo, price, network }) =>
      `Taking ACP jobs as ${payTo} on ${network} until you press Ctrl-C. Each costs ${price} USDC, also if it finds nothing.`,
  )
  return { started, close }
}

function renderExposure(preview: OfferPreview, style: Style): string {
  return section(
    `Selling ${preview.folders.join(', ')} on ${preview.branch} exposes`,
    facts(exposureRows(preview), style),
    style,
  )
}
