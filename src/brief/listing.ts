import { printableLine } from '../text/printable'
import type { Section } from './fit-budget'

/** A section of bullets, with the things that its first so many lines stand for. */
export type Listing<Item> = Section & { items(count: number): Item[] }

export type Heading = Pick<Section, 'name' | 'title'> & { pace?: number }

const LINE_CHARACTERS = 2000

/** Returns a section that draws on `source` only as far as there is room. */
export function listing<Item>(
  { name, title, pace = 1 }: Heading,
  source: Iterable<Item>,
  toLine: (item: Item) => string,
): Listing<Item> {
  const rest = source[Symbol.iterator]()
  const drawn: { item: Item; line: string }[] = []
  return {
    name,
    title,
    pace,
    line(at): string | undefined {
      while (drawn.length <= at) {
        const { done, value: item } = rest.next()
        if (done) return undefined
        drawn.push({ item, line: `- ${printableLine(toLine(item), LINE_CHARACTERS)}` })
      }
      return drawn[at]?.line
    },
    items: (count) => drawn.slice(0, count).map(({ item }) => item),
  }
}
