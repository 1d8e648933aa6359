import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Admitted } from '../access/admit'
import { walletPath } from '../chain/wallet/wallet'
import type { Machine } from '../machine'
import { knosHome } from '../machine'
import { peek } from '../project/folder'
import { workspaceNames } from '../project/workspaces'
import { machineIdOf } from '../sharing/teams/team-ids'
import { listTeams, storedTeam } from '../sharing/teams/team-records'
import { readPurgeMarks } from '../store/access/purged'
import { closing } from '../store/copy'
import { keyedId } from '../store/memory/ids'
import type { Store } from '../store/memory/store'
import { withStaging } from '../store/staging'
import { isoTime } from '../text/time'
import { filesOf } from './contents'
import { isNews, noteFormerMachines, takeIdentity } from './former-machines'
import type { RestoredKey } from './keys'
import { restoreKeys } from './keys'
import { listNeighbours } from './neighbours'
import type { PausedShare } from './paused-shares'
import { listPaused } from './paused-shares'
import { restoreChain } from './restore-chain'
import { restoreFacts } from './restore-facts'
import { requireHubsStopped, restoreHubs } from './restore-hubs'
import type { RestoredProject } from './restore-project'
import { restoreProject } from './restore-project'
import { restoreRecords } from './restore-records'
import { machineAt, openStagedProject } from './staged'
import type { Unpacked } from './unpack'
import { unpackBackup } from './unpack'
import { restoreMembers } from './workspaces'

export type Restoration = {
  file: string
  madeAt: string
  projects: RestoredProject[]
  personalFacts: number
  workspaces: string[]
  teams: string[]
  /** How many of a hub's slices were put back. */
  slices: number
  keys: RestoredKey[]
  /** Whether there are shares or teams, and no wallet here for them. */
  lacksWallet: boolean
  /** The shares that wait for `resumeShares`. */
  paused: PausedShare[]
  /** Whether hubs may hold what an earlier machine sent, for `retireOldMachines`. */
  hasOldSlices: boolean
}

/** Merges a backup into this machine. Nothing is changed until all of it has been read and checked. */
export function restoreBackup(
  context: Admitted<'owner'>,
  source: { file: string; passphrase: string },
): Promise<Restoration> {
  return withStaging(context.machine, async (staging) => {
    const unpacked = await unpackBackup(context, source, staging)
    requireHubsStopped(context.machine, staging)
    return { file: source.file, ...(await restoreUnpacked(context, unpacked)) }
  })
}

async function restoreUnpacked(
  context: Admitted<'owner'>,
  { folder, manifest, keys }: Unpacked,
): Promise<Omit<Restoration, 'file'>> {
  const { machine, onNotice } = context
  const [home, staged] = [knosHome(machine), machineAt(machine, folder)]
  const isPurged = purgedHere(machine)
  const teams = listTeams(staged)
  const addsToLists = isNews(machine, manifest)
  const before = takeIdentity(staged)

  const restoredKeys = keys ? restoreKeys(machine, keys) : []
  restoreRecords(machine, staged, addsToLists)
  for (const name of filesOf(folder, 'chain'))
    if (!restoreChain(join(folder, name), join(home, name)))
      onNotice(
        'This machine has a local network of its own, which stays. What the backup shared on `local` must be shared again.',
      )

  const copies = filesOf(folder, 'access').map((name) => join(folder, dirname(name)))
  const backedUp = copies.map((copy) => closing(openStagedProject(machine, copy), ({ store }) => store.key))
  const projects = new Map<string, RestoredProject>()
  for (const copy of copies)
    projects.set(basename(copy), await restoreProject(context, { staged: copy, backedUp }))
  if (addsToLists || filesOf(home, 'workspaces').length === 0) restoreMembers(machine, staged, projects)

  let personalFacts = 0
  for (const name of filesOf(folder, 'facts')) {
    const workspace = name === 'personal.db' ? undefined : basename(name, '.db')
    const open = (): Store => context.projects.apart(workspace)
    const count = await restoreFacts({ from: join(folder, name), to: join(home, name), open, isPurged })
    if (workspace === undefined) personalFacts = count
  }
  const slices = restoreHubs(machine, folder, isPurged)
  // Last, because it also says that this backup has nothing more to add.
  noteFormerMachines(machine, { ...before, [manifest.machine]: manifest.madeAt })

  const paused = await listPaused(machine)
  return {
    madeAt: isoTime(manifest.madeAt),
    projects: [...projects.values()],
    personalFacts,
    workspaces: workspaceNames(staged),
    teams: teams.flatMap((team) => storedTeam(machine, team)?.name ?? []),
    slices,
    keys: restoredKeys,
    lacksWallet:
      paused.length + teams.length > 0 && !machine.env.KNOS_PRIVATE_KEY && !existsSync(walletPath(machine)),
    paused,
    hasOldSlices: manifest.machine !== machineIdOf(machine) && paused.some(({ isTeam }) => isTeam),
  }
}

/** A purge in any project also reaches the facts that are in none, and leaves its mark only in that project. */
function purgedHere(machine: Machine): (text: string) => boolean {
  const marked = listNeighbours(machine)
    .map(({ folder, keys }) => ({ keys, marks: peek(join(folder, 'access.db'), readPurgeMarks) }))
    .filter(({ marks }) => marks?.size)
  return (text) =>
    marked.some(({ keys, marks }) => keys.some((key) => marks?.has(keyedId({ key }, 'purged text', text))))
}
