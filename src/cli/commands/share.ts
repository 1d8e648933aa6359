import { previewShare, type SharePreview } from '../../actions/sharing/preview-share'
import { type ShareParameters, type ShareResult, share } from '../../actions/sharing/share'
import { KnosError } from '../../errors'
import { type Body, outcome } from '../command'
import { blocks, indent, lines, section } from '../render/layout'
import { exposureRows, facts, person, sentRows } from '../render/sharing'
import type { Style } from '../terminal'

type Options = Omit<ShareParameters, 'folders' | 'reader' | 'duration'> & {
  with?: string
  for?: string
  dryRun?: boolean
}

export const body: Body<Options> = async ({ context, args: folders, options, terminal }) => {
  if (options.dryRun) return outcome(await previewShare(context, { ...options, folders }), renderPreview)
  if (options.with === undefined)
    throw new KnosError('usage', 'Nobody was named.', {
      hint: 'Add --with and the address that their `knos wallet` shows.',
    })
  const parameters = { ...options, folders, reader: options.with, duration: options.for }
  return outcome(await share(context, { ...parameters, onStep: (step) => terminal.step(step) }), renderShared)
}

function renderPreview(preview: SharePreview, style: Style): string {
  const folders = preview.grants.map(({ folder }) => folder).join(', ')
  return blocks(
    section(`Sharing ${folders} would show`, facts(exposureRows(preview), style), style),
    section('Files', preview.files.join('\n'), style),
    'Nothing was sent.',
  )
}

function renderShared(shared: ShareResult, style: Style): string {
  const { folders, reader, readerName, expiresAt, deployment, contract, contractUrl, join } = shared
  const paths = folders.map(({ path }) => path).join(', ')
  return blocks(
    lines(
      `Shared ${style.bold(paths)} with ${person(reader, readerName)}${expiresAt ? ` until ${expiresAt}` : ''}.`,
      indent(facts([...exposureRows(shared), ...sentRows(shared)], style)),
    ),
    deployment && contractUrl
      ? `This also deployed the contract at ${contract}.\nRun \`knos network verify\`, so that the explorer shows its read tab.`
      : undefined,
    `Keep \`knos serve\` running, and send them:\n${indent(style.cyan(join))}`,
  )
}
