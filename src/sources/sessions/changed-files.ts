import { fileStamp, statOf } from '../../hosts/disk'
import type { History } from '../../hosts/history/history'
import { HOSTS } from '../../hosts/hosts'
import { historyStamps } from '../../store/histories'
import type { Workspace } from '../../store/workspace'

export type ChangedFile = { host: string; history: History; file: string; stamp: string }

/**
 * Returns the history files that are new or have changed, and those that are gone. A transcript never
 * leaves the repo that it began in, so only a thorough look spends time on those of other repos.
 */
export async function changedFiles(
  { machine, memory }: Workspace,
  thorough: boolean,
): Promise<{ changed: ChangedFile[]; gone: string[] }> {
  const { own, elsewhere } = historyStamps(memory.db)
  const isIgnored = (file: string): boolean => !thorough && elsewhere.has(file)
  const changed: ChangedFile[] = []
  const unseen = new Set(thorough ? [...own.keys(), ...elsewhere.keys()] : [])
  for (const { id: host, history: load } of HOSTS) {
    const history = await load?.()
    for (const file of history?.files(machine, isIgnored) ?? []) {
      if (!history || isIgnored(file)) continue
      unseen.delete(file)
      const stamp = fileStamp(file)
      if (stamp && stamp !== (own.get(file) ?? elsewhere.get(file)))
        changed.push({ host, history, file, stamp })
    }
  }
  return { changed, gone: [...unseen].filter((file) => !statOf(file)) }
}
