import { type Address, formatEther, isAddress } from 'viem'
import { balanceOf } from '../../chain/balance'
import { explainChainError } from '../../chain/chain'
import { sendOrThrow } from '../../chain/send'
import { recoverInviteKey } from '../../chain/teams/invite-key'
import { readHistory } from '../../chain/teams/read-history'
import { type Invite, readInvite } from '../../chain/teams/read-invites'
import type { Named } from '../../chain/teams/read-roster'
import { withWalletTurn } from '../../chain/wallet-turn'
import type { Landed } from '../../chain/write-grants'
import { errorCode, KnosError, messageOf } from '../../errors'
import { findKnown } from '../known-people'
import { findInvites, findMember, nobodyCalled } from './find-member'
import { updateTeam } from './team-records'
import { changeTeam, requireAnotherAdmin, type TeamTurn } from './team-turn'

/** What `team remove` found to end. `refunded` is the ETH that came back from unused invites. */
export type Ended = Landed & { member: Named | null; wasHub: boolean; withdrawn: Address[]; refunded: string }

/** Ends the membership and the unused invites that `who` means, and takes back the ETH of this wallet's. */
export async function endMembership(
  turn: TeamTurn,
  who: string,
  { drop }: { drop: boolean },
): Promise<Ended> {
  const { chain, team, roster } = turn
  const present = findMember(roster, who)
  // One who has left can still be dropped, or leaving first would be a way to escape that.
  let member = present ?? findKnown(await readHistory(chain, team), who).at(-1) ?? null
  const unused = findInvites(roster.invites, who)
  // With those that a killed command withdrew, or another admin did.
  const keys = new Set([...unused, ...findInvites(team.refunds ?? [], who)].map(({ key }) => key))
  if (!member && isAddress(who) && (await readInvite(chain, team, who))?.state === 'withdrawn') keys.add(who)
  if (!member && keys.size === 0) throw nobodyCalled(team)
  if (present) requireAnotherAdmin(turn, present.address)

  // A withdrawn invite is in none of the contract's lists, so its key is noted until its ETH is back.
  const owed = unused.map(({ name, key }) => ({ name, key }))
  updateTeam(chain.machine, team, ({ refunds = [] }) => ({ refunds: [...refunds, ...owed] }))
  let landed = await changeTeam(turn, [
    ...unused.map(({ key }) => ({ kind: 'withdraw' as const, address: key })),
    ...(member && (present || drop) ? [{ kind: 'remove' as const, address: member.address, drop }] : []),
  ])

  const invites = await Promise.all([...keys].map((key) => readInvite(chain, team, key)))
  const withdrawn: Address[] = []
  let refunded = 0n
  for (const invite of invites) {
    // Its holder got in just ahead of the withdrawal, which then did nothing.
    if (invite?.acceptedBy) {
      member = { address: invite.acceptedBy, name: invite.name }
      landed = await changeTeam(turn, [{ kind: 'remove', address: member.address, drop }])
    } else if (invite?.state === 'withdrawn') {
      withdrawn.push(invite.key)
      refunded += await takeBack(turn, invite)
    }
  }
  updateTeam(chain.machine, team, ({ refunds = [] }) => ({
    refunds: refunds.filter(({ key }) => !keys.has(key)),
  }))
  const wasHub = present !== undefined && present.address === roster.hub?.address
  return { ...landed, member, wasHub, withdrawn, refunded: formatEther(refunded) }
}

/** Returns the wei that came back. There is none from another admin's invite, or one too poor for the fee. */
async function takeBack({ chain, team, account, walletKey }: TeamTurn, invite: Invite): Promise<bigint> {
  const key = recoverInviteKey(walletKey, team.address, invite)?.account
  if (!key) return 0n
  const before = await balanceOf(chain, account.address)
  try {
    await withWalletTurn(chain, key, () => sendOrThrow(chain, key, { to: account.address, data: '0x' }))
  } catch (cause) {
    if (errorCode(cause) !== 'unfunded')
      throw new KnosError(
        'refund_failed',
        `The invite is withdrawn, but its ETH has not come back. ${messageOf(explainChainError(cause))}`,
        {
          hint: 'Run the same command again.',
          cause,
        },
      )
  }
  return (await balanceOf(chain, account.address)).wei - before.wei
}
