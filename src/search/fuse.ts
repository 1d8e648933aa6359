/** How little the very first place counts for over the next few. */
const DAMPING = 10

type Rankings<Item> = readonly (readonly Item[])[]

/** Returns the items of several rankings as one, by reciprocal rank. An item is given as it was first met. */
export function fuse<Item>(rankings: Rankings<Item>, keyOf: (item: Item) => string): Item[] {
  return fuseWithScores(rankings, keyOf).map(({ item }) => item)
}

/** The same, with what each scored. */
export function fuseWithScores<Item>(
  rankings: Rankings<Item>,
  keyOf: (item: Item) => string,
): { item: Item; score: number }[] {
  const fused = new Map<string, { item: Item; score: number }>()
  for (const ranking of rankings)
    ranking.forEach((item, place) => {
      const entry = fused.get(keyOf(item)) ?? { item, score: 0 }
      entry.score += 1 / (DAMPING + place + 1)
      fused.set(keyOf(item), entry)
    })
  return [...fused.values()].sort((a, b) => b.score - a.score)
}
