import { checkLimit, LIMITS } from '../../limits'
import { oneLine } from '../../text/phrases'
import { printable } from '../../text/printable'
import { FACT_KINDS } from '../kinds'
import { byTopic, type Fact } from '../record'
import type { FactLine } from './json-lines'
import { readBlocks } from './markdown-blocks'

const INTRODUCES = /:\**$/
const FORBIDS =
  /^[^\p{L}]*(?:(?:you )?(?:must not|do not|don['’]?t['’]?s?|never|avoid)(?: do)?(?: th(?:is|ese))?|.*\b(?:not to do|to avoid)|anti-?patterns|(?:forbidden|prohibited|banned)(?: \w+)?)[^\p{L}]*$/iu
const LONGEST_COMMAND = 500
const LONGEST_LEAD = 400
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
  const blocks = readBlocks(lines)
  // A lone top heading names the file, not a subject.
  const titleLevel = blocks.filter(({ level }) => level === 1).length === 1 ? 1 : 0
  const items: Item[] = []
  let open: Section[] = []
  let last: Item | undefined
  for (const { type, text, level = 0, indent = 0 } of blocks) {
    if (type === 'heading') {
      open = open.filter((section) => section.level < level)
      open.push(sectionOf(text, level, level === titleLevel, open.at(-1)))
    }
    const { about, lead } = open.at(-1) ?? {}
    if (type === 'bullet') {
      let parent = last ?? lead
      while (parent && parent.indent >= indent) parent = parent.parent
      if (parent && INTRODUCES.test(parent.text)) parent.introduces = true
      last = { indent, text, about, parent, introduces: false }
      items.push(last)
    } else if (type === 'code') {
      // "Run the tests:" says nothing without the command under it.
      if (last && !last.introduces && INTRODUCES.test(last.text) && text.length <= LONGEST_COMMAND)
        last.text = `${last.text} ${text}`.trim()
    } else if (type === 'prose' && indent === 0 && INTRODUCES.test(text)) {
      // A paragraph such as "Never do these:" gives its list its meaning.
      const sentence = text.slice(-LONGEST_LEAD).replace(/^.*[.!?] (?=\p{Lu})/u, '')
      last = { indent: -1, text: sentence, about, parent: lead, introduces: true }
    } else if (indent === 0) last = undefined
  }
  return items
}

/** `lead` is put before each bullet. */
type Section = { level: number; about: string | undefined; lead: Item | undefined }

function sectionOf(heading: string, level: number, isTitle: boolean, above: Section | undefined): Section {
  const title = oneLine(heading.replace(/[*`]|#+\s*$/g, ''), LIMITS.nameCharacters)
  if (!FORBIDS.test(title))
    return {
      level,
      about: isTitle || NO_SUBJECT.test(title) ? undefined : title || undefined,
      lead: undefined,
    }
  // Without its heading, a bullet under "Don't" would say the opposite.
  const lead = {
    indent: -2,
    text: title.replace(/:?$/, ':'),
    about: undefined,
    parent: undefined,
    introduces: true,
  }
  return { level, about: above?.about, lead }
}
