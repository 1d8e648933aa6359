import { objects, string } from '../json'

/** Returns the text blocks of a message whose content is a string or a list of parts. */
export function textBlocks(content: unknown): string[] {
  if (typeof content === 'string') return [content]
  return objects(content)
    .filter(({ type, thought }) => !thought && (type === undefined || /^(\w+put_)?text$/i.test(string(type))))
    .map(({ text }) => string(text))
}

/**
 * Returns a function that joins text blocks, without the spans that a host wraps in these tags.
 * Only known tags go, because people paste XML too.
 */
export function withoutSpans(tags: readonly string[]): (blocks: readonly string[]) => string {
  const opening = new RegExp(`<(${tags.join('|')})(?: [^<>]{0,500})?>`, 'g')
  const strip = (block: string): string => {
    const unclosed = new Set<string>()
    let kept = ''
    let from = 0
    for (const { 1: tag = '', index } of block.matchAll(opening)) {
      if (index < from || unclosed.has(tag)) continue
      const close = block.indexOf(`</${tag}>`, index)
      const before = kept + block.slice(from, index)
      if (close >= 0) {
        kept = before
        from = close + tag.length + 3
      } else if (before.trim()) unclosed.add(tag)
      // Left open at the start, it is a span that was cut short; anywhere else it is someone naming the tag.
      else return ''
    }
    return (kept + block.slice(from)).trim()
  }
  return (blocks) => blocks.map(strip).filter(Boolean).join('\n\n')
}
