import type { Hex, LocalAccount } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import type { Context } from '../../access/context'
import { type Chain, withChain } from '../../chain/chain'
import { type SendOptions, sendOrThrow } from '../../chain/send'
import { changeCall, type TeamChange } from '../../chain/teams/change-call'
import { type Member, type Roster, roleOn } from '../../chain/teams/read-roster'
import { withWalletTurn } from '../../chain/wallet-turn'
import type { Landed } from '../../chain/write-grants'
import { KnosError } from '../../errors'
import { ownKey } from '../own-wallet'
import { chooseTeam, type TeamFlags } from './choose-team'
import { refreshRoster } from './refresh-roster'
import type { Team } from './team-records'

export type TeamChangeFlags = TeamFlags & {
  /** Told what is under way, for a spinner. */
  onStep?: (step: string) => void
}

/** This wallet's turn to change a team. The roster was read after all that it sent before had settled. */
export type TeamTurn = {
  chain: Chain
  team: Team
  roster: Roster
  account: LocalAccount
  walletKey: Hex
  send: (call: SendOptions) => Promise<Landed>
}

/** Runs `work` in this wallet's turn, whatever its role in the team. */
export function withTeamTurn<Result>(
  context: Context,
  flags: TeamChangeFlags,
  work: (turn: TeamTurn) => Promise<Result>,
): Promise<Result> {
  const team = chooseTeam(context.machine, flags)
  return withChain(context.machine, team.network, (chain) => {
    const walletKey = ownKey(context)
    const account = privateKeyToAccount(walletKey)
    const send = (call: SendOptions): Promise<Landed> => {
      flags.onStep?.(`Sending to ${chain.name}`)
      return sendOrThrow(chain, account, call)
    }
    return withWalletTurn(chain, account, async () =>
      work({ chain, team, roster: await refreshRoster(chain, team), account, walletKey, send }),
    )
  })
}

/** The same, for what only an admin may do. */
export function withAdminTurn<Result>(
  context: Context,
  flags: TeamChangeFlags,
  work: (turn: TeamTurn) => Promise<Result>,
): Promise<Result> {
  return withTeamTurn(context, flags, (turn) => {
    const { team, roster, account } = turn
    if (roleOn(roster, account.address) === 'admin') return work(turn)
    throw new KnosError('not_admin', `Wallet ${account.address} is not an admin of ${team.name}.`, {
      hint: `Ask one who is: ${adminsOf(roster)
        .map(({ name, address }) => name ?? address)
        .join(', ')}.`,
    })
  })
}

/** Makes some changes in one transaction. With none to make, it sends nothing. */
export async function changeTeam({ team, roster, send }: TeamTurn, changes: TeamChange[]): Promise<Landed> {
  if (changes.length === 0) return { transaction: null, blockNumber: roster.head.blockNumber }
  return send(changeCall(team.address, changes))
}

/** Throws if the team would have no admin without this address. */
export function requireAnotherAdmin({ team, roster }: TeamTurn, address: string): void {
  if (adminsOf(roster).some((admin) => admin.address !== address)) return
  throw new KnosError(
    'last_admin',
    `${address} is the last admin of ${team.name}, and a team always has one.`,
    {
      hint: 'First run `knos team role <who> admin` for another member.',
    },
  )
}

function adminsOf({ members }: Roster): Member[] {
  return members.filter(({ role }) => role === 'admin')
}
