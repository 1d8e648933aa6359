import type { ReplyOf, RequestOf } from '../remote/hub/routes'
import type { Check } from './check'
import { check } from './check'
import { pruneClaims } from './claim-table'
import type { Hub } from './hub'
import { announce, isOpen } from './hub'
import { addNotices, NOTICE_LIFE_MS, SUBJECTS } from './notices'
import { ownSlices, slicesOf } from './readable'
import { refusal } from './refusal'

/**
 * Hears that something has ended on the chain, and stops serving it even while the hub's node is behind. The block
 * cannot be checked, so it counts only for the sender's own grants and membership, or for whom an admin names.
 */
export async function takeNotice(
  hub: Hub,
  sender: `0x${string}`,
  { block, folderIds = [], member, drop }: RequestOf<'notice'>,
): Promise<ReplyOf<'notice'>> {
  const held = ownSlices(hub, sender).flatMap(({ record }) => record.manifest.grants)
  const own = folderIds.filter((id) => held.some(({ folderId }) => folderId === id))
  addNotices(
    hub,
    sender,
    own.map((id) => SUBJECTS.grant(sender, id)),
    block,
  )

  const standing = await check(hub, sender, { slices: [] })
  // Somebody who has just left may say so, but a stranger must not be able to wake the whole team.
  if (!standing.member && held.length === 0 && !(member === sender && hub.members.has(sender)))
    throw refusal('not_member', 'You are not a member of that team.')
  if (member && (standing.member?.role === 'admin' || member === sender)) {
    if (standing.member)
      addNotices(hub, sender, [SUBJECTS.member(member), ...(drop ? [SUBJECTS.slices(member)] : [])], block)
    pruneClaims(hub, member)
  }
  announce(hub)

  const erase = (): Promise<Check> => check(hub, sender, { slices: slicesOf(hub), block })
  if ((await erase()).block < block) lookAgainLater(hub)
  return {}
}

const due = new WeakMap<Hub, NodeJS.Timeout>()

function lookAgainLater(hub: Hub): void {
  clearTimeout(due.get(hub))
  // If this fails too, the next read or the daily sweep erases it.
  const look = (): unknown =>
    isOpen(hub) && check(hub, hub.address, { slices: slicesOf(hub) }).catch(() => {})
  due.set(hub, setTimeout(look, NOTICE_LIFE_MS).unref())
}
