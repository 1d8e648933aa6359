import type { SharePreview } from '../../actions/sharing/preview-share'
import type { GrantView } from '../../sharing/grant-view'
import type { ShownState } from '../../sharing/suspension'
import { countedKind } from '../../text/kind-counts'
import type { Style } from '../terminal'
import { indent, table } from './layout'

/** Returns "alice.base.eth (0x…)". The address is always whole, because a shortened one can be imitated. */
export function person(address: string, name: string | null): string {
  return name ? `${name} (${address})` : address
}

/** Returns the rows of a table whose value is not empty. */
export function facts(
  rows: readonly (readonly [string, string | false | null | undefined])[],
  { dim }: Style,
): string {
  return table(rows.flatMap(([name, value]) => (value ? [[dim(name), value]] : [])))
}

/** Returns the rows that say what a share shows and what it does not. */
export function exposureRows({
  visible,
  hidden,
}: Pick<SharePreview, 'visible' | 'hidden'>): [string, string][] {
  const kinds = (['file', 'commit', 'fact', 'session'] as const).filter(
    (kind) => kind !== 'session' || visible.session > 0,
  )
  return [
    ['visible', kinds.map((kind) => countedKind(visible[kind], kind)).join(', ')],
    ...hidden.map(({ kind, count, reason }): [string, string] => [
      'hidden',
      `${countedKind(count, kind)}: ${reason}`,
    ]),
  ]
}

type Sent = { network: string; transaction: string | null; blockNumber: number; explorerUrl: string | null }

/** Returns the rows that say where a transaction landed. */
export function sentRows({
  network,
  transaction,
  blockNumber,
  explorerUrl,
}: Sent): [string, string | null][] {
  return [
    ['network', `${network}, block ${blockNumber}`],
    ['transaction', transaction ?? 'none needed: the chain already agrees'],
    ['explorer', explorerUrl],
  ]
}

const STOPPED = 'Reads have stopped here. Run `knos unshare` again to clear the chain.'
/** Why a grant that is live on the chain is not served. */
const NOTES: Partial<Record<ShownState, string>> = {
  revoking: STOPPED,
  revoked: STOPPED,
  suspended: 'It is suspended here, so nothing is served. `knos status` in its repo says why.',
}

/** Returns one grant, with all that is needed to check it on the explorer. */
export function renderGrant(grant: GrantView, style: Style): string {
  const { repo, path, live, expiresAt, here, hasRole, member } = grant
  const folder =
    path === null ? 'A folder that this machine has no name for' : [path, repo].filter(Boolean).join(' in ')
  const state = live
    ? style.green(expiresAt ? `live until ${expiresAt}` : 'live')
    : style.red(
        member && !member.live ? 'not a member' : expiresAt ? `expired at ${expiresAt}` : 'not granted',
      )
  const rows = [
    ['owner', person(grant.owner, grant.ownerName)],
    ['reader', person(grant.reader, grant.readerName)],
    ['contract', `${grant.contract} on ${grant.network}`],
    ['role', grant.role],
    ['check', `hasRole(${hasRole.role}, ${hasRole.account})`],
    ['explorer', grant.contractUrl],
    ['member', member && `${person(member.address, member.name)}: ${member.role ?? 'not in the team'}`],
    [
      'team check',
      member && `hasRole(${member.hasRole.role}, ${member.hasRole.account}) on ${member.contract}`,
    ],
    ['team explorer', member?.contractUrl],
    ['note', live && here && NOTES[here]],
  ] as const
  return `${style.bold(folder)}: ${state}\n${indent(facts(rows, style))}`
}
