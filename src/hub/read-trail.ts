import type { ReplyOf, RequestOf } from '../remote/hub/routes'
import { listAudit } from '../store/access/audit'
import { check } from './check'
import type { Hub } from './hub'

type Hex = `0x${string}`

/** Returns the trail to an admin. Anybody else gets the reads that their own slices answered, with just those answers. */
export async function readTrail(
  hub: Hub,
  sender: Hex,
  filter: RequestOf<'audit'>,
): Promise<ReplyOf<'audit'>> {
  const { member } = await check(hub, sender, { slices: [] })
  const rows = hub.database.all<{ entry: number; answers: string }>(
    'SELECT entry, json_group_array(answer) AS answers FROM answered WHERE owner = ? GROUP BY entry',
    sender,
  )
  const own =
    member?.role === 'admin' ? undefined : new Map(rows.map(({ entry, answers }) => [entry, answers]))
  const entries = listAudit(hub.database, { ...filter, among: own && [...own.keys()] })
  return {
    entries: entries.map((entry) => ({
      ...entry,
      via: 'hub',
      reader: entry.reader as Hex,
      answers: own ? JSON.parse(own.get(entry.entry) ?? '[]') : entry.answers,
      // What the team asks is not for somebody who has left it.
      question: member ? entry.question : null,
    })),
  }
}
