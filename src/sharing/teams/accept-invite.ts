import type { Address } from 'viem'
import type { Context } from '../../access/context'
import type { Chain } from '../../chain/chain'
import { sendOrThrow } from '../../chain/send'
import { checkRead, type Verdict } from '../../chain/teams/check-read'
import { acceptCall } from '../../chain/teams/invite-calls'
import { inviteKeyFrom } from '../../chain/teams/invite-key'
import { type Invite, readInvite } from '../../chain/teams/read-invites'
import { type Roster, readRoster, roleOn } from '../../chain/teams/read-roster'
import type { Role } from '../../chain/teams/roles'
import { findWallet } from '../../chain/wallet/wallet'
import { settleIfIdle, withWalletTurn } from '../../chain/wallet-turn'
import type { Landed } from '../../chain/write-grants'
import { errorCode, KnosError } from '../../errors'
import { signerOf } from '../own-wallet'
import type { InviteCode } from './invite-code'

/** `transaction` is null if this wallet had used the code already. */
export type Accepted = Landed & {
  member: Address
  role: Role
  roster: Roster
  /** How things stood before, if this wallet has just taken another's place as the hub. */
  before?: Verdict<never> | undefined
}

/** Uses an invite for this machine's wallet, unless that wallet has used it. A dead invite makes no wallet. */
export async function acceptInvite(
  context: Context,
  chain: Chain,
  code: InviteCode,
  progress: (step: string) => void,
): Promise<Accepted> {
  const team = { address: code.team, secret: code.secret }
  const { account: key } = inviteKeyFrom(code.key)
  /** Returns this wallet if it has used the invite, and nothing if that is open. Otherwise it throws. */
  const usedHere = async (): Promise<Address | undefined> => {
    const invite = await readInvite(chain, team, key.address)
    const wallet = findWallet(context.machine)?.address
    if (invite?.state === 'open') return undefined
    if (invite?.acceptedBy && invite.acceptedBy === wallet) return wallet
    throw closed(code, invite)
  }

  let landed: Landed | undefined
  let before: Accepted['before']
  let member = await usedHere()
  if (member) await settleIfIdle(chain, key.address)
  else {
    const account = signerOf(context)
    member = account.address
    try {
      landed = await withWalletTurn(chain, key, async () => {
        if (await usedHere()) return undefined
        const roster = await readRoster(chain, team)
        requireNewcomer(code, roster, account.address)
        if (
          roster.hub &&
          roster.invites.some((invite) => invite.key === key.address && invite.role === 'hub')
        )
          before = await checkRead<never>(chain, { team: code.team, reader: account.address, folders: [] })
        progress(`Sending to ${chain.name}`)
        return sendOrThrow(
          chain,
          key,
          await acceptCall(chain, { team: code.team, key: key.address, member: account }),
        )
      })
    } catch (error) {
      // Losing a race for the code shows as any of several failures, and only the invite says that it was that.
      if (!(await usedHere())) throw errorCode(error) === 'unfunded' ? underfunded(chain, key.address) : error
    }
  }

  const roster = await readRoster(chain, team)
  const role = roleOn(roster, member)
  if (role)
    return {
      member,
      role,
      roster,
      before,
      transaction: null,
      blockNumber: roster.head.blockNumber,
      ...landed,
    }
  throw new KnosError(
    'membership_ended',
    `This wallet used that code, but is no longer in ${code.teamName}.`,
    {
      hint: ASK_AGAIN,
    },
  )
}

const ASK_AGAIN = 'Ask an admin to run `knos team invite` again.'

function requireNewcomer({ teamName }: InviteCode, { members }: Roster, wallet: Address): void {
  if (!members.some(({ address }) => address === wallet)) return
  throw new KnosError(
    'already_member',
    `Wallet ${wallet} is already in ${teamName}, so the code was not used.`,
    {
      hint: 'To restore the team here, give the code that you first joined with. An admin changes a role with `knos team role`.',
    },
  )
}

function closed({ teamName, network }: InviteCode, invite: Invite | undefined): KnosError {
  const it = `That invite to ${teamName}`
  switch (invite?.state) {
    case 'accepted':
      return new KnosError('code_used', `${it} was used by someone else: wallet ${invite.acceptedBy}.`, {
        hint: 'If that wallet is yours, `knos wallet import` it here and join again. If not, tell an admin at once.',
      })
    case 'withdrawn':
      return new KnosError('code_withdrawn', `${it} was withdrawn.`, { hint: ASK_AGAIN })
    case 'lapsed':
      return new KnosError(
        'code_lapsed',
        `${it} has lapsed: it is over seven days old, or its admin is no longer one.`,
        { hint: ASK_AGAIN },
      )
    default:
      return new KnosError('code_unknown', `${it} is not on ${network}.`, {
        hint: 'If it was made just now, try again in a minute.',
      })
  }
}

function underfunded({ name, faucet }: Chain, key: Address): KnosError {
  return new KnosError(
    'unfunded',
    `The invite has too little ETH on ${name} for today's fee. It is still open.`,
    {
      hint: `Send a little ETH to ${key}${faucet ? `, free from ${faucet},` : ''} and join again.`,
    },
  )
}
