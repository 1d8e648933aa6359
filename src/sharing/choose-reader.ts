import type { NetworkChoice } from '../chain/network-choice'
import { findWallet } from '../chain/wallet/wallet'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import { listShares } from '../store/access/shares'
import type { ProjectAccess } from './kept-network'
import type { Person } from './known-people'
import { findKnown, fold, readersOf } from './known-people'
import { nicknamed, readersByName, resolvePeople } from './people'
import { teamMeant } from './teams/as-reader'
import type { Team } from './teams/team-records'
import { listTeams } from './teams/team-records'

/** The word for this machine's own wallet, unless a reader has it as a nickname. */
const MYSELF = 'myself'

/** Returns whom a new share is for, under the name that it will keep. */
export async function chooseReader(
  { machine, access }: ProjectAccess,
  { reader: typed, name }: { reader: string; name?: string | undefined },
  network: NetworkChoice,
): Promise<Person & { team?: Team }> {
  const shares = listShares(access)
  const team = teamMeant(machine, typed)
  if (team && name !== undefined && fold(name) !== fold(team.name))
    throw new KnosError('bad_name', `A team goes by its own name, ${team.name}.`, {
      hint: 'Leave out --name.',
    })
  if (team) return { address: team.address, name: team.name, team }
  // A name that nobody holds a share under any more is looked up afresh, unless it is a nickname.
  const known = readersByName(
    shares.filter(({ state, readerName }) => state === 'active' || !readerName?.includes('.')),
  )
  const isSelf = fold(typed) === MYSELF && findKnown(known, typed).length === 0
  const [person] = isSelf ? [myself(machine)] : await resolvePeople(machine, typed, { known, network })
  // A nickname is free for a new key once its old one has no share.
  const holders = [...readersOf(shares.filter(({ state }) => state !== 'revoked')), ...listTeams(machine)]
  return nicknamed(person, name, holders)
}

/** Returns a warning if a reader, as typed or as resolved, is this machine's own wallet. */
export function warningIfMyself(machine: Machine, reader: string): string | undefined {
  return [MYSELF, findWallet(machine)?.address.toLowerCase()].includes(fold(reader))
    ? 'That is your own wallet, so no teammate gains anything. It lets an agent that signs in as you, by OAuth, read this. For a teammate, give the address that their `knos wallet` shows.'
    : undefined
}

function myself(machine: Machine): Person {
  const wallet = findWallet(machine)
  if (wallet) return { address: wallet.address, name: MYSELF }
  throw new KnosError('no_wallet', 'This machine has no wallet to share with yet.', {
    hint: 'Run `knos wallet`, which makes one.',
  })
}
