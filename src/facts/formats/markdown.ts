import { checkLimit, LIMITS } from '../../limits'
import { oneLine } from '../../text/phrases'
import { printable } from '../../text/printable'
import { FACT_KINDS } from '../kinds'
import { byTopic, type Fact } from '../record'
import type { FactLine } from './json-lines'

const BULLET = /^(\s*)(?:[-*+•]|\d{1,3}[.)])(?:\s+|$)(?:\[[ xX]\]\s+)?(.*)/
const HEADING = /^ {0,3}(#{1,6})\s+(.*)/
const FENCE = /^\s*(`{3,}|~{3,})/
const RULE = /^\s*([-*_=])(?:\s*\1){2,}\s*$/
const KIND_LABEL = new RegExp(`^\\*\\*(${FACT_KINDS.join('|')}):\\*\\* `, 'i')
/** The topics that an export gives to facts with no subject. */
const NO_SUBJECT = /^(general|personal)$/i

/** Returns the facts as an outline for people to read, which `readMarkdown` also reads back. */
export function writeMarkdown(facts: readonly Fact[]): string {
  const bullet = ({ kind, text }: Fact): string =>
    `- ${kind === 'fact' ? '' : `**${kind}:** `}${text.replace(/\s*\n\s*/g, ' ')}`
  const sections = byTopic(facts).map(
    ({ topic, facts }) => `## ${oneLine(topic, LIMITS.nameCharacters)}\n\n${facts.map(bullet).join('\n')}\n`,
  )
  return ['# Facts\n', ...sections].join('\n')
}

type Item = {
  indent: number
  text: string
  about: string | undefined
  parent: Item | undefined
  introduces: boolean
}

/** Returns a fact for each bullet, about the heading above it. Code blocks, comments and front matter are passed over. */
export function readMarkdown(content: string): FactLine[] {
  return readItems(content)
    .filter(({ text, introduces }) => !introduces && /[\p{L}\p{N}]/u.test(text))
    .map((item) => {
      const label = KIND_LABEL.exec(item.text)
      let text = item.text.slice(label?.[0].length)
      // "Before a release:" is part of every bullet under it.
      for (let { parent } = item; parent?.introduces; parent = parent.parent) text = `${parent.text} ${text}`
      checkLimit(`The bullet "${oneLine(text, 40)}"`, text.length, LIMITS.factCharacters)
      const kind = FACT_KINDS.find((name) => name === label?.[1]?.toLowerCase())
      return { text: text.toWellFormed(), kind, about: item.about }
    })
}

function readItems(content: string): Item[] {
  const lines = printable(content.replace(/\r\n?/g, '\n'))
    .replace(/^---\n(?=\w+:)[\s\S]*?\n---\n/, '')
    .replace(/^[ \t]*<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm, '')
    .split('\n')
  const items: Item[] = []
  let about: string | undefined
  let fence: string | undefined
  let last: Item | undefined
  let isWrapping = false
  for (const line of lines) {
    const marks = FENCE.exec(line)?.[1]
    const heading = HEADING.exec(line)
    const bullet = BULLET.exec(line)
    const wasWrapping = isWrapping
    isWrapping = false
    if (fence) fence = marks?.startsWith(fence) ? undefined : fence
    else if (marks) fence = marks
    else if (heading) {
      const title = oneLine((heading[2] ?? '').replace(/[*`]|#+\s*$/g, ''), LIMITS.nameCharacters)
      // The top heading names the file, not a subject.
      about = heading[1] === '#' || NO_SUBJECT.test(title) ? undefined : title || undefined
      last = undefined
    } else if (RULE.test(line)) last = undefined
    else if (bullet) {
      const indent = (bullet[1] ?? '').replaceAll('\t', '    ').length
      let parent = last
      while (parent && parent.indent >= indent) parent = parent.parent
      if (parent && /:\**$/.test(parent.text)) parent.introduces = true
      last = { indent, text: (bullet[2] ?? '').trim(), about, parent, introduces: false }
      items.push(last)
      isWrapping = true
    } else if (last && wasWrapping && line.trim()) {
      last.text = `${last.text} ${line.trim()}`.trim()
      isWrapping = true
    } else if (/^\S.{0,200}:\**\s*$/.test(line)) {
      // A paragraph such as "Never do these:" gives its list its meaning.
      last = { indent: -1, text: line.trim(), about, parent: undefined, introduces: true }
    } else if (/^\S/.test(line)) last = undefined
  }
  return items
}
