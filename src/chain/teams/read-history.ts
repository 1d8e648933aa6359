import { readContract } from 'viem/actions'
import { abi } from '../artifacts/knos-team'
import type { Chain } from '../chain'
import { NEVER } from '../read-grants'
import { callEach } from './call-each'
import type { Named } from './read-roster'
import { type Role, roleOf } from './roles'
import { openName, type TeamOnChain, viewTeam } from './view-team'

/** One account's time in one role, in seconds since the epoch. `until` is its end or expiry, or null for never. */
export type Spell = Named & { role: Role; from: number; until: number | null }

const SPELLS_PER_CALL = 500n

/** Returns every spell that a team has had, oldest first, each under its account's latest name. */
export async function readHistory(chain: Chain, team: TeamOnChain): Promise<Spell[]> {
  const { value } = await viewTeam(chain, team, async (at) => {
    const spells = []
    for (let skip = 0n; BigInt(spells.length) === skip; skip += SPELLS_PER_CALL) {
      const args: [bigint, bigint] = [skip, SPELLS_PER_CALL]
      spells.push(...(await readContract(chain.client, { ...at, abi, functionName: 'history', args })))
    }
    const accounts = team.secret ? [...new Set(spells.map(({ account }) => account))] : []
    const standings = await callEach(chain, at, 'standingOf', accounts)
    const names = new Map(standings.map(({ account, sealedName }) => [account, openName(team, sealedName)]))
    return spells.map(({ account, rank, from, until }) => ({
      address: account,
      name: names.get(account) ?? null,
      role: roleOf(rank) as Role,
      from: Number(from),
      until: until === NEVER ? null : Number(until),
    }))
  })
  return value
}
