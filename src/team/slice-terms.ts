import type { Context } from '../access/context'
import { teamRules } from '../access/rules'
import { findWallet } from '../chain/wallet/wallet'
import { KnosError } from '../errors'
import type { Checkout, Project } from '../project/project'
import type { SliceGrant } from '../remote/hub/slice-shapes'
import { suspensionIn } from '../sharing/suspension'
import type { Pin } from '../sharing/teams/team-cache'
import type { Team } from '../sharing/teams/team-records'
import { readSources, refresh, refreshBranches } from '../sources/refresh'
import type { Share } from '../store/access/shares'
import { isInForce, listShares } from '../store/access/shares'
import { branchInSlice } from '../store/memory/list-slice'
import { sha256 } from '../text/sha256'
import type { SliceSource } from './slice-items'

/** What decides a slice: the shares that are served, the team's private rules, and whether this wallet may still add. */
export type Terms = { shares: readonly Share[]; rules: string; mayAdd: boolean }

export function listTeamShares({ access }: Pick<Project, 'access'>, team: Team): Share[] {
  return listShares(access, { network: team.network.name, reader: team.address })
}

/** Returns the shares with a team that this machine would serve now, after catching up with their branches. */
export async function servedShares(context: Context, checkout: Checkout, team: Team): Promise<Share[]> {
  const { machine, repo } = checkout
  const inForce = (): Share[] =>
    listTeamShares(checkout, team).filter((share) => isInForce(share, machine.now()))
  const [first] = inForce()
  if (!first) return []
  const wallet = findWallet(machine)?.address
  const own = (): Share[] => inForce().filter(({ owner }) => owner === wallet)
  // A process that lacks the key must not take that to mean that nothing is shared.
  if (own().length === 0)
    throw new KnosError(
      'other_wallet',
      `${repo.name} was shared by ${first.owner}, which is not the wallet here.`,
      {
        hint: `Use that wallet, or run \`knos share\` again with this one.`,
      },
    )
  // What could not be read might have made something private.
  await refresh(context, checkout, readSources)
  await refreshBranches(context, checkout, own())
  const suspension = await suspensionIn(checkout)
  return own().filter((share) => !suspension(share))
}

export function sourceOf(project: Project, { shares, rules }: Terms): SliceSource {
  return { project, grants: shares, rules: teamRules(rules) }
}

export function digestOfTerms({ shares, rules, mayAdd }: Terms): string {
  const reach = shares.map(({ edition, lastClone }) => [edition, lastClone])
  return sha256(JSON.stringify([shares.map(toSliceGrant), reach, rules, mayAdd]))
}

export function toSliceGrant(share: Share): SliceGrant {
  const { folder, folderId, commits, sessions, facts = 'approved', formerly = [] } = share
  return { folder, folderId, branch: branchInSlice(share), commits, sessions, facts, formerly: [...formerly] }
}

/** Until the chain has said, one who shares is taken to be a writer. */
export function mayAdd(pin: Pin | undefined): boolean {
  return !pin || pin.role === 'writer' || pin.role === 'admin'
}
