import { fileStamp, statOf } from '../../hosts/disk'
import type { Reader } from '../../hosts/history/history'
import { inOrder } from '../../hosts/history/in-order'
import { HOSTS } from '../../hosts/hosts'
import type { Checkout } from '../../project/project'
import { historyStamps } from '../../store/memory/histories'

export type ChangedFile = { host: string; reader: Reader; file: string; stamp: string }

/**
 * Returns the history files that are new or have changed, and those that are gone. A transcript never
 * leaves the repo that it began in, so only a thorough look spends time on those of other repos.
 */
export async function changedFiles(
  { machine, store }: Checkout,
  thorough: boolean,
  { own, elsewhere }: ReturnType<typeof historyStamps> = historyStamps(store),
): Promise<{ changed: ChangedFile[]; gone: string[] }> {
  const isIgnored = (file: string): boolean => !thorough && elsewhere.has(file)
  const changed: ChangedFile[] = []
  const unseen = new Set(thorough ? [...own.keys(), ...elsewhere.keys()] : [])
  for (const { id: host, history } of HOSTS) {
    if (!history) continue
    const stamps = new Map<string, string>()
    for (const file of history.files(machine, isIgnored)) {
      unseen.delete(file)
      const stamp = isIgnored(file) ? '' : fileStamp(file)
      if (stamp && stamp !== (own.get(file) ?? elsewhere.get(file))) stamps.set(file, stamp)
    }
    for (const file of inOrder(history, [...stamps.keys()]))
      changed.push({ host, reader: await history.reader(), file, stamp: stamps.get(file) ?? '' })
  }
  return { changed, gone: [...unseen].filter((file) => !statOf(file)) }
}
