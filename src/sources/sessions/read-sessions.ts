import { noteSecrets } from '../../access/seen-secrets'
import { writeMemory } from '../../access/sorting'
import type { Success, Touch, Turn } from '../../hosts/history/history'
import type { Checkout } from '../../project/project'
import { findSecretValues } from '../../secrets/secret-values'
import { hasSession, reconsiderOtherHistories, writeHistoryMark } from '../../store/memory/histories'
import { addSuccess, addTouch, addTurn, withdrawTurn } from '../../store/memory/write-messages'
import type { Draft, Writer } from '../../store/memory/write-passages'
import type { Drafter } from '../draft'
import { createDrafter, draftMessage } from '../draft'
import { inBatches } from '../in-batches'
import type { ReadOptions } from '../source'
import type { Placed } from './attribute'
import { opensExchange } from './attribute'
import { type ChangedFile, changedFiles } from './changed-files'
import { lostRootFinder, lostRoots } from './lost-roots'
import { readFile, type Stretch } from './read-file'
import { repoRootsOf } from './repo-roots'

type Drafted = { exchange?: string | undefined } & (
  | Touch
  | Success
  | (Turn & { drafts: Draft[] })
  | { type: 'secrets'; values: string[] }
)

/** Reads this repo's sessions from the files that changed. Returns false if it ran out of time first. */
export async function readSessions(
  checkout: Checkout,
  files: readonly ChangedFile[],
  options: ReadOptions,
): Promise<boolean> {
  const { outOfTime, onProgress, thorough = false } = options
  const lost = lostRoots(checkout).length
  let turns = 0
  const isFinished = await inBatches(draftFiles(checkout, files, thorough), {
    stage: 'sessions',
    total: Infinity,
    outOfTime,
    onProgress: ({ stage }) => turns > 0 && onProgress({ stage, done: turns }),
    save(batch): void {
      save(checkout, batch)
      turns += batch.flatMap(({ events }) => events).filter(({ type }) => type === 'turn').length
    },
  })
  if (lostRoots(checkout).length === lost) return isFinished
  // Sessions that were passed over may have been held in a folder that has just proved to be this repo's.
  checkout.store.write(() => reconsiderOtherHistories(checkout.store))
  if (!thorough || !isFinished) return isFinished
  return readSessions(checkout, (await changedFiles(checkout, thorough)).changed, options)
}

async function* draftFiles(
  checkout: Checkout,
  files: readonly ChangedFile[],
  thorough: boolean,
): AsyncGenerator<Stretch<Drafted>> {
  const drafter = createDrafter(checkout)
  // The latest batch is not in the memory yet.
  const met = new Set<string>()
  const isKnown = (session: string): boolean => met.has(session) || hasSession(checkout.store, session)
  const attribution = {
    roots: repoRootsOf(checkout),
    isKnown,
    findLostRoot: lostRootFinder(checkout, isKnown),
    thorough,
    now: checkout.machine.now(),
  }
  for (const file of files)
    for (const { events, mark } of readFile(checkout, file, attribution)) {
      const drafted: Drafted[] = []
      for (const event of events) {
        if (event.type !== 'output') met.add(event.session)
        drafted.push(await draft(drafter, event))
      }
      yield { events: drafted, mark }
    }
}

async function draft(drafter: Drafter, event: Placed): Promise<Drafted> {
  if (event.type === 'output') return { type: 'secrets', values: await findSecretValues(event.text) }
  if (event.type !== 'turn') return event
  return {
    ...event,
    drafts: await draftMessage(drafter, { ...event, kind: 'session', author: event.speaker }),
  }
}

function save(checkout: Checkout, batch: readonly Stretch<Drafted>[]): void {
  const now = checkout.machine.now()
  // First, so that the write judges its own turns by them.
  noteSecrets(
    checkout,
    batch.flatMap(({ events }) => events.flatMap((event) => (event.type === 'secrets' ? event.values : []))),
  )
  writeMemory(checkout, (writer) => {
    for (const [index, { events, mark }] of batch.entries()) {
      const { host, file, part } = mark
      for (const event of events) saveEvent(writer, event, { host, now })
      const next = batch[index + 1]?.mark
      if (next?.file !== file || next.part !== part) writeHistoryMark(writer.store, mark, now)
    }
  })
}

function saveEvent(writer: Writer, event: Drafted, { host, now }: { host: string; now: number }): void {
  if (event.type === 'touch') addTouch(writer, { ...event, host, edited: event.action === 'edited' })
  else if (event.type === 'success') addSuccess(writer, { ...event, host })
  else if (event.type !== 'turn') return
  else if (event.byHelper) withdrawTurn(writer, { ...event, author: event.speaker }, now)
  else addTurn(writer, { ...event, host, author: event.speaker, opens: opensExchange(event) })
}
