import { writeMemory } from '../../access/sorting'
import type { Success, Touch, Turn } from '../../hosts/history/history'
import type { Checkout } from '../../project/project'
import { hasSession, writeHistoryMark } from '../../store/memory/histories'
import { addSuccess, addTouch, addTurn } from '../../store/memory/write-messages'
import type { Draft } from '../../store/memory/write-passages'
import { createDrafter, draftMessage } from '../draft'
import { inBatches } from '../in-batches'
import type { ReadOptions } from '../source'
import { isPrompt } from './attribute'
import type { ChangedFile } from './changed-files'
import { readFile, type Stretch } from './read-file'
import { repoRootsOf } from './repo-roots'

type Drafted = Touch | Success | (Turn & { drafts: Draft[] })

/** Reads this repo's sessions from the files that changed. Returns false if it ran out of time first. */
export function readSessions(
  checkout: Checkout,
  files: readonly ChangedFile[],
  { outOfTime, onProgress, thorough = false }: ReadOptions,
): Promise<boolean> {
  let turns = 0
  return inBatches(draftFiles(checkout, files, thorough), {
    stage: 'sessions',
    total: Infinity,
    outOfTime,
    onProgress: ({ stage }) => turns > 0 && onProgress({ stage, done: turns }),
    save(batch): void {
      save(checkout, batch)
      turns += batch.flatMap(({ events }) => events).filter(({ type }) => type === 'turn').length
    },
  })
}

async function* draftFiles(
  checkout: Checkout,
  files: readonly ChangedFile[],
  thorough: boolean,
): AsyncGenerator<Stretch<Drafted>> {
  const roots = repoRootsOf(checkout)
  const drafter = createDrafter(checkout)
  // The latest batch is not in the memory yet.
  const met = new Set<string>()
  const isKnown = (session: string): boolean => met.has(session) || hasSession(checkout.store, session)
  const attribution = { roots, isKnown, thorough, now: checkout.machine.now() }
  for (const file of files)
    for (const { events, mark } of readFile(checkout, file, attribution)) {
      const drafted: Drafted[] = []
      for (const event of events) {
        met.add(event.session)
        if (event.type === 'touch')
          drafted.push(...roots.restsOn(event.path).map((path) => ({ ...event, path })))
        else if (event.type === 'success') drafted.push(event)
        else {
          const drafts = await draftMessage(drafter, { ...event, kind: 'session', author: event.speaker })
          drafted.push({ ...event, drafts })
        }
      }
      yield { events: drafted, mark }
    }
}

function save(checkout: Checkout, batch: readonly Stretch<Drafted>[]): void {
  writeMemory(checkout, (writer) => {
    for (const [index, { events, mark }] of batch.entries()) {
      const { host, file, part } = mark
      for (const event of events)
        if (event.type === 'touch') addTouch(writer, { ...event, host, edited: event.action === 'edited' })
        else if (event.type === 'success') addSuccess(writer, { ...event, host })
        else {
          const opens = isPrompt(event) ? event.key : undefined
          addTurn(writer, { ...event, host, author: event.speaker, opens })
        }
      const next = batch[index + 1]?.mark
      if (next?.file !== file || next.part !== part)
        writeHistoryMark(writer.store, mark, checkout.machine.now())
    }
  })
}
