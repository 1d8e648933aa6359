import type { ReadOptions } from './source'

export type Batching<Item> = ReadOptions & {
  stage: string
  total: number
  /** Stores a batch, in one write. */
  save: (batch: Item[]) => void
}

/** How long items are gathered before they are written. It bounds memory, and how long other writers wait. */
const BATCH_MS = 300

/** Stores items as they come, a batch at a time. Returns false if it ran out of time first. */
export async function inBatches<Item>(
  items: AsyncIterable<Item>,
  batching: Batching<Item>,
): Promise<boolean> {
  const { stage, total, save, outOfTime, onProgress } = batching
  let batch: Item[] = []
  let done = 0
  let due = performance.now() + BATCH_MS
  const flush = (): void => {
    if (batch.length === 0) return
    save(batch)
    done += batch.length
    onProgress({ stage, done, total })
    batch = []
    due = performance.now() + BATCH_MS
  }
  for await (const item of items) {
    batch.push(item)
    const isLate = outOfTime() && done + batch.length < total
    if (isLate || performance.now() > due) flush()
    if (isLate) return false
  }
  flush()
  return true
}
