import { existsSync, rmSync, statSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { Admitted } from '../access/admit'
import { walletPath } from '../chain/wallet/wallet'
import { KnosError, toKnosError } from '../errors'
import { knosHome } from '../machine'
import { memoryLoss } from '../project/losses'
import { listTeams } from '../sharing/teams/team-records'
import { closing, copyDatabase } from '../store/copy'
import { countHoldings } from '../store/memory/holdings'
import { withStaging } from '../store/staging'
import type { Sealing, TarEntry } from './archive'
import { writeArchive } from './archive'
import { filesOf, kindOf, unknownDatabases } from './contents'
import { catchUpProject, copyProject } from './copy-project'
import { collectKeys, KEYS_ENTRY } from './keys'
import { MANIFEST_ENTRY, newManifest } from './manifest'
import { machineAt, openStagedStore } from './staged'
import type { ProjectSummary } from './summary'
import { noteMembers } from './workspaces'

export type BackupOptions = Sealing & { file: string; keys: boolean }

export type Backup = {
  file: string
  bytes: number
  projects: ProjectSummary[]
  personalFacts: number
  workspaces: string[]
  teams: string[]
  slices: number
  /** The names of the keys that it holds. */
  keys: string[]
  /** Whether there is a wallet here that it does not hold. */
  lacksWallet: boolean
  /** What could not be read, and so is not in it. */
  failures: { path: string; code: string; message: string; hint: string }[]
}

/** Writes all that git and hubs cannot give back to a new encrypted file. One damaged database costs only itself. */
export async function writeBackup(context: Admitted<'owner'>, options: BackupOptions): Promise<Backup> {
  const { machine, onNotice } = context
  const { file } = options
  const home = knosHome(machine)
  const keys = options.keys ? collectKeys(context) : undefined
  const backup: Backup = {
    file,
    bytes: 0,
    projects: [],
    personalFacts: 0,
    workspaces: [],
    teams: [],
    slices: 0,
    keys: keys ? [...Object.keys(keys.wallets), ...(keys.acp === undefined ? [] : ['acp'])] : [],
    lacksWallet: !keys && existsSync(walletPath(machine)),
    failures: [],
  }
  if (filesOf(home).length + backup.keys.length === 0)
    throw new KnosError('no_memory', `There is nothing to back up in ${home}.`, {
      hint: 'Run `knos point` in a repo first, or set KNOS_HOME to where its memory is.',
    })
  for (const path of unknownDatabases(home)) onNotice(`This knos does not know ${path}, and leaves it out.`)

  async function* entries(staging: string): AsyncIterable<TarEntry> {
    yield { name: MANIFEST_ENTRY, text: JSON.stringify(newManifest(machine)) }
    if (keys) yield { name: KEYS_ENTRY, text: JSON.stringify(keys) }
    const parts = [...new Set(filesOf(home).map(partOf))]
    for (const [done, part] of parts.entries()) {
      context.onProgress({ stage: 'databases', done, total: parts.length })
      const names = await copyPart(context, part, staging, backup).catch((error: unknown) => {
        // A hub may have erased a slice since it was listed.
        if (!existsSync(join(home, part))) return []
        const { code, message, hint } = toKnosError(error)
        if (code === 'disk_full') throw error
        backup.failures.push({ path: join(home, part), code, message, hint })
        return []
      })
      for (const name of names) yield { name, path: join(staging, name) }
      // One copy at a time, so that a hub needs room for its largest slice and no more.
      rmSync(join(staging, part), { recursive: true, force: true })
    }
  }
  await withStaging(machine, (staging) => writeArchive(file, options, entries(staging)))
  return { ...backup, bytes: statSync(file).size }
}

/** A project's two databases go together or not at all. */
function partOf(path: string): string {
  return kindOf(path) === 'memory' || kindOf(path) === 'access' ? posix.dirname(path) : path
}

/** Copies a database or a project to the same path under `staging`, counts it, and returns the paths of the copies. */
async function copyPart(
  context: Admitted<'owner'>,
  part: string,
  staging: string,
  backup: Backup,
): Promise<string[]> {
  const { machine, onNotice } = context
  const [from, to, kind] = [join(knosHome(machine), part), join(staging, part), kindOf(part)]
  if (!kind) {
    await catchUpProject({ ...context, onProgress: () => {} }, from).catch((error: unknown) =>
      onNotice(`The latest sessions of ${part} may be missing. ${toKnosError(error).message}`),
    )
    backup.projects.push(copyProject(machine, from, to))
    return [`${part}/memory.db`, `${part}/access.db`]
  }
  const emptied = kind === 'facts' && memoryLoss(from)
  if (emptied) throw emptied
  copyDatabase(from, to)
  if (part === 'personal.db') backup.personalFacts = closing(openStagedStore(to), countHoldings).facts
  if (kind === 'teams') backup.teams = listTeams(machineAt(machine, staging)).map(({ name }) => name)
  if (kind === 'workspaces') backup.workspaces = noteMembers(machine, machineAt(machine, staging))
  if (kind === 'slice') backup.slices++
  return [part]
}
