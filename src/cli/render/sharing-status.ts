import type { SharingStatus } from '../../sharing/sharing-status'
import type { Style } from '../terminal'
import { blocks, lines, section, table } from './layout'
import { person } from './sharing'

export function renderSharingStatus(
  { network, shares, sales, joined, teams }: SharingStatus,
  style: Style,
): string {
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
    lines(
      ...teams.map(({ name, newMembers }) => {
        const names = newMembers?.map((member) => person(member.address, member.name)).join(', ')
        if (names === undefined) return `The chain could not be asked who is in ${name}.`
        return names && style.yellow(`New in ${name} since you last looked: ${names}.`)
      }),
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
