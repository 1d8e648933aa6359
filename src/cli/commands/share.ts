import { previewShare, type SharePreview } from '../../actions/sharing/preview-share'
import { type ShareParameters, type ShareResult, share } from '../../actions/sharing/share'
import { KnosError } from '../../errors'
import type { TermChange } from '../../sharing/terms'
import { grouped } from '../../text/phrases'
import { type Body, outcome } from '../command'
import { blocks, indent, lines, section, table } from '../render/layout'
import { exposureRows, facts, person, sentRows } from '../render/sharing'
import type { Style } from '../terminal'

type Options = Omit<ShareParameters, 'folders' | 'reader' | 'duration'> & {
  with?: string
  for?: string
  dryRun?: boolean
}

export const body: Body<Options> = async ({ context, args: folders, options, terminal }) => {
  const terms = { ...options, folders, duration: options.for }
  if (options.dryRun)
    return outcome(await previewShare(context, { ...terms, reader: options.with }), renderPreview)
  if (options.with === undefined)
    throw new KnosError('usage', 'Nobody was named.', {
      hint: 'Add --with and the address that their `knos wallet` shows.',
    })
  const parameters = { ...terms, reader: options.with }
  return outcome(await share(context, { ...parameters, onStep: (step) => terminal.step(step) }), renderShared)
}

function renderPreview(preview: SharePreview, style: Style): string {
  const folders = preview.grants.map(({ folder }) => folder).join(', ')
  return blocks(
    section(`Sharing ${folders} would show`, facts(exposureRows(preview), style), style),
    section('It would change', renderChanges(preview.changes, style), style),
    section('Files', preview.files.join('\n'), style),
    'Nothing was sent.',
  )
}

function renderChanges(changes: readonly TermChange[], { dim, yellow }: Style): string {
  return table(changes.map(({ path, term, from, to }) => [path, dim(term), `${from} → ${yellow(to)}`]))
}

function renderTeam(members: NonNullable<ShareResult['members']>, team: string | null): string {
  const names = (some: typeof members): string => some.map(({ name, address }) => name ?? address).join(', ')
  const admins = names(members.filter(({ role }) => role === 'admin'))
  return lines(
    `In ${team} now: ${names(members)}.`,
    `An admin (${admins}) can admit anyone to all of this. \`knos status\` names those who join.`,
  )
}

function renderShared(shared: ShareResult, style: Style): string {
  const { reader, readerName, expiresAt, deployment, contract, contractUrl, join, synced } = shared
  const until = (time: string | null): string => (time ? ` until ${time}` : '')
  const ends = Object.entries(shared.expiries)
  const endTogether = ends.every(([, end]) => end === expiresAt)
  const paths = ends
    .map(([path, end]) => style.bold(path) + (endTogether ? '' : until(end) || ' with no expiry'))
    .join(', ')
  return blocks(
    lines(
      `Shared ${paths} with ${person(reader, readerName)}${endTogether ? until(expiresAt) : ''}.`,
      indent(
        facts(
          [
            ...exposureRows(shared),
            ...sentRows(shared),
            ['hub', synced && `${grouped(synced.sent)} sent, ${grouped(synced.removed)} removed`],
          ],
          style,
        ),
      ),
    ),
    section('Changed', renderChanges(shared.changes, style), style),
    deployment && contractUrl
      ? `This also deployed the contract at ${contract}.\nRun \`knos network verify\`, so that the explorer shows its read tab.`
      : undefined,
    shared.members
      ? renderTeam(shared.members, readerName)
      : `Keep \`knos serve${join.includes('knos://') ? ' --p2p' : ''}\` running, and send them:\n${indent(style.cyan(join))}`,
  )
}
