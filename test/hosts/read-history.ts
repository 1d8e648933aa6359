import type { SessionEvent } from '../../src/hosts/history/history'
import { inOrder } from '../../src/hosts/history/in-order'
import { hostNamed } from '../../src/hosts/hosts'
import type { Machine } from '../../src/machine'

/** A reader of one host's history that keeps its cursors. Each call returns what it then found. */
export async function historyReader(host: string, machine: Machine, likelyDirectories: string[] = []) {
  const history = hostNamed(host)?.history
  if (!history) throw new Error(`${host} has no history`)
  const reader = await history.reader()
  const cursors = new Map<string, string>()
  return () => {
    const events: SessionEvent[] = []
    let skipped = 0
    for (const file of inOrder(
      history,
      history.files(machine, () => false),
    ))
      for (const { part, read } of reader(file, { machine, likelyDirectories }))
        for (const step of read(cursors.get(file + part?.id))) {
          events.push(...step.events)
          skipped += step.skipped
          cursors.set(file + part?.id, step.cursor)
        }
    const turns = events.filter((event) => event.type === 'turn')
    const touches = events.filter((event) => event.type === 'touch')
    return {
      events,
      turns,
      touches,
      skipped,
      cursors: [...cursors.values()],
      /** As the store keeps them: once for each key. */
      said: [...new Map(turns.map(({ key, speaker, text }) => [key, `${speaker}: ${text}`])).values()],
      touched: [...new Set(touches.map(({ action, path }) => `${action} ${path}`))],
    }
  }
}

/** Reads a host's history from the start. */
export async function readHistory(host: string, machine: Machine, likelyDirectories: string[] = []) {
  return (await historyReader(host, machine, likelyDirectories))()
}
