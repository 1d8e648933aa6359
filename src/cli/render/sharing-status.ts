import type { SharingStatus } from '../../sharing/sharing-status'
import type { Style } from '../terminal'
import { blocks, section, table } from './layout'

export function renderSharingStatus({ network, shares, sales, joined }: SharingStatus, style: Style): string {
  const given = shares.map(({ path, reader, readerName, state, expiresAt, warning }) => [
    path,
    readerName ?? reader,
    state === 'active' && expiresAt ? `until ${expiresAt}` : state,
    style.yellow(warning ?? ''),
  ])
  const sold = sales.map(({ path, price, network, state, warning }) => [
    path,
    state === 'selling' ? `${price} USDC a question on ${network}, to anyone` : state,
    style.yellow(warning ?? ''),
  ])
  return blocks(
    section(
      network ? `Shares on ${network}` : 'Shares',
      table(given) || (sales.length > 0 ? '' : 'Nothing is shared.'),
      style,
    ),
    section('On sale', table(sold), style),
    renderJoined(joined, style),
  )
}

export function renderJoined(joined: SharingStatus['joined'], style: Style): string {
  const owners = joined.map(({ from, url, folders }) => [
    from,
    url,
    folders.map(({ repo, path }) => `${repo}/${path}`).join(', '),
  ])
  return section('Joined', table(owners), style)
}
