import { type Status, status } from '../../actions/status'
import { renderCounts } from '../../text/kind-counts'
import { grouped } from '../../text/phrases'
import { type Body, outcome } from '../command'
import { renderHistories, renderPresence } from '../render/agents'
import { renderSkipped } from '../render/counts'
import { blocks, section, table } from '../render/layout'
import { renderJoined, renderSharingStatus } from '../render/sharing-status'
import { renderVanished } from '../render/vanished'
import type { Style } from '../terminal'

const TIERS: Record<keyof Status['tiers'], string> = {
  journal: 'commits, session turns, facts as written',
  warm: 'current files, symbols and fact keys',
  hot: 'live claims',
  reference: 'written once',
  archive: 'forgotten or superseded',
}

export const body: Body = async ({ context }) =>
  outcome(await status(context), (data, style) =>
    !data.root
      ? blocks(
          data.joined.length > 0
            ? 'There is no repo here, but you can ask these owners with --from.'
            : 'There is no repo here, so questions go to your team. `knos team` shows what it shares.',
          renderJoined(data.joined, style),
        )
      : blocks(
          `${style.bold(data.repo)}  ${data.root}\n${style.dim(`Memory in ${data.folder}`)}`,
          section('Tiers', renderTiers(data, style), style),
          section('Sources', renderSources(data), style),
          renderVanished(data.vanished, style),
          section('Agent histories', renderHistories(data.histories), style),
          section('Editing now', renderPresence(data.presence, style), style),
          section('Claims', renderClaims(data) || 'Nobody holds any work.', style),
          section('Stand-downs and overrides', renderClaimEvents(data, style), style),
          renderSharingStatus(data, style),
        ),
  )

function renderTiers({ tiers }: Status, { dim }: Style): string {
  return table(
    Object.entries(TIERS).map(([tier, holds]) => [
      tier,
      grouped(tiers[tier as keyof typeof TIERS]),
      dim(holds),
    ]),
  )
}

function renderSources({ read, behind, counts, skipped, private: hidden }: Status): string {
  const rows = [
    ['known', renderCounts(counts)],
    ['private', renderCounts(hidden)],
    ['skipped', renderSkipped(skipped)],
    ['unread', read ? '' : 'Run `knos point` to read this repo.'],
    ['behind', behind ? 'Run `knos point` to catch up.' : ''],
  ]
  return table(rows.filter(([, text]) => text))
}

function renderClaims({ claims, teamClaims }: Status): string {
  return table(
    [...claims, ...teamClaims].map(({ topic, by, until, paths }) => [
      `"${topic}"`,
      by,
      `until ${until}`,
      paths.join(', '),
    ]),
  )
}

function renderClaimEvents({ claimEvents }: Status, { dim }: Style): string {
  return table(
    claimEvents.map(({ at, agent, kind, topic, holder, reason }) => [
      dim(at),
      `${agent} ${kind === 'override' ? 'overrode' : 'stood down from'} "${topic}", held by ${holder}${reason ? `: ${reason}` : ''}`,
    ]),
  )
}
