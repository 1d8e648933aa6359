import type { Address } from 'viem'
import type { Machine } from '../../../machine'
import { listTeams } from '../../../sharing/teams/team-records'
import { isoTime } from '../../../text/time'
import type { Connection } from './approvals'

export type ConnectionView = Pick<Connection, 'id' | 'client' | 'resource'> & {
  /** The team or owner whose memory it reads. */
  from: string
  /** Who approved it. */
  reader: Address
  readerName: string | null
  approvedAt: string
  /** When it last got new tokens, which it needs every hour that it reads. */
  refreshedAt: string
}

/** Returns a connection as a person is shown it. `owner` is what to call the server that holds it. */
export function viewConnection(machine: Machine, connection: Connection, owner: string): ConnectionView {
  const { id, client, resource, address, approvedAt, refreshedAt } = connection
  const team = listTeams(machine).find((each) => each.address === connection.team)
  return {
    id,
    client,
    resource,
    from: team?.name ?? connection.team ?? owner,
    reader: address,
    readerName: team?.members.find((member) => member.address === address)?.name ?? null,
    approvedAt: isoTime(approvedAt),
    refreshedAt: isoTime(refreshedAt),
  }
}
