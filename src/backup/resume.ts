import type { Admitted } from '../access/admit'
import { withChain } from '../chain/chain'
import { readGrants } from '../chain/read-grants'
import { findWallet } from '../chain/wallet/wallet'
import { toKnosError } from '../errors'
import { withEveryProject } from '../project/every-project'
import { clonesIn } from '../project/folder'
import { adoptRepo } from '../project/identity'
import { livingClones } from '../project/other-clones'
import type { Checkout } from '../project/project'
import { locateClone } from '../project/recognise'
import { listBranches } from '../repo/branches'
import { readOrigin } from '../repo/config'
import { locateRepo } from '../repo/find-repo'
import { networkFor } from '../sharing/kept-network'
import { grantOf } from '../sharing/reconcile'
import type { Share } from '../store/access/shares'
import {
  activateShare,
  dropPendingShare,
  noteRevocation,
  RESTORED,
  revokeShare,
} from '../store/access/shares'
import { cloneOf } from '../store/memory/clone-store'
import { clonesWithHoldings } from '../store/memory/holdings'
import { settings } from '../store/settings'
import { amendShare } from './carry-shares'
import type { PausedShare } from './paused-shares'
import { describePaused, pausedIn } from './paused-shares'
import { JOINED_UP_TO } from './restore-project'

/** `ended`: the chain no longer has it. `waiting`: it is still paused. `note` says why, or what it now leaves out. */
export type ResumedShare = PausedShare & { status: 'resumed' | 'ended' | 'waiting'; note: string | null }

type Verdict = Pick<ResumedShare, 'status' | 'note'>

const waiting = (note: string): Verdict => ({ status: 'waiting', note })

/** Resumes the paused shares of every project that has a checkout here: the one at hand, or its only one. */
export async function resumeEverywhere(context: Admitted<'owner'>): Promise<ResumedShare[]> {
  const { machine, cwd, projects } = context
  const repo = locateRepo(machine, cwd)
  const here = repo && projects.has(repo) ? projects.checkout(repo) : undefined
  const folders = await withEveryProject(machine, (known) =>
    known.filter((project) => pausedIn(project).length > 0).map(({ folder }) => folder),
  )
  const outcomes: ResumedShare[] = []
  for (const folder of folders) {
    const project = projects.project(folder)
    const [only, other] = clonesIn(folder).flatMap((clone) => locateClone(machine, folder, clone) ?? [])
    const checkout = here?.folder === folder ? here : only && !other ? projects.checkout(only) : undefined
    for (const share of pausedIn(project)) {
      const verdict = checkout
        ? await resumeShare(checkout, share).catch((error: unknown) => waiting(toKnosError(error).message))
        : waiting(only ? 'Run this in the clone that is to serve it.' : 'Clone the repo, and run this there.')
      outcomes.push({ ...describePaused(project, share), ...verdict })
    }
  }
  return outcomes
}

async function resumeShare(checkout: Checkout, share: Share): Promise<Verdict> {
  const { machine, repo, store, access } = checkout
  const { owner, reader, branch } = share
  const network = networkFor(machine, checkout)
  if (network.name !== share.network)
    return waiting(`It was made on ${share.network}, which this repo has left. Share it again.`)
  const { grants, deployed } = await withChain(machine, network, (chain) =>
    readGrants(chain, owner, [reader]),
  )
  const grant = grantOf(grants, share)
  if (!grant) {
    access.write(() => {
      if (share.state === 'pending') return dropPendingShare(access, share)
      revokeShare(access, share, machine.now())
      noteRevocation(access, share, 'revoked')
    })
    return { status: 'ended', note: `${network.name} does not have it${deployed ? ' any more' : ''}.` }
  }

  const origin = share.project.slice(RESTORED.length)
  if (grant.expiresAt !== share.expiresAt)
    return waiting('It got other terms after the backup. Share it again.')
  if (findWallet(machine)?.address !== owner)
    return waiting(`It was made by ${owner}. Import that wallet with \`knos wallet import\`.`)
  if (origin && origin !== readOrigin(repo))
    return waiting(`It served a clone of ${origin}. Run this in one, or share it again.`)
  if (!(await listBranches(repo)).has(branch))
    return waiting(`It serves ${branch}, which is not a local branch here. Check that out once.`)

  const { lastClone = 0 } = share
  const project = await adoptRepo(checkout)
  const reach = canReach(checkout, lastClone) ? Math.max(lastClone, cloneOf(store)) : lastClone
  if (!amendShare(access, share, { project, clone: cloneOf(store), lastClone: reach }))
    return waiting('It was changed meanwhile.')
  if (share.state === 'pending') activateShare(access, share)
  const left = reach < 0 ? 'Facts and sessions' : 'Facts and sessions from this clone'
  return {
    status: 'resumed',
    note: reach < cloneOf(store) ? `${left} stay outside it until you share it again.` : null,
  }
}

/**
 * Returns whether a share can take in what comes through this checkout, as it did for the one that it was made
 * in. A share takes in every clone up to a number, so nothing else may have a number on the way.
 */
function canReach(checkout: Checkout, lastClone: number): boolean {
  const { store, access } = checkout
  const own = cloneOf(store)
  const wasHereBefore = own <= (settings.get<number>(access, JOINED_UP_TO) ?? -1) || lastClone < 0
  const holding = clonesWithHoldings(store).filter((number) => number !== own || wasHereBefore)
  const others = [...livingClones(checkout).keys()].filter((number) => number !== own)
  return ![...holding, ...others].some((number) => number > lastClone && number <= own)
}
