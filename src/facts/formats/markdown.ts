import { checkLimit, LIMITS } from '../../limits'
import { oneLine } from '../../text/phrases'
import { printable } from '../../text/printable'
import { FACT_KINDS } from '../kinds'
import { byTopic, type Fact } from '../record'
import { kindUnder, mayForbid, onlyForbids } from './headings'
import type { FactLine } from './json-lines'
import { isLabel, readBlocks } from './markdown-blocks'
import { type Entry, INTRODUCES, outlineBullets } from './markdown-outline'

/** Such a heading is a clause, as in "What will get you paged", and may forbid in words that no list has. */
const CLAUSE = /\b(?:that|which|what|if|unless|will|must|you|we|your|ever|only|without)\b|!$/i
const EXPORT_TITLE = '# Facts\n'
const LONGEST_PARENT = 400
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
  return [EXPORT_TITLE, ...sections].join('\n')
}

/** `headings` are all those above it, outermost first. */
export type Bullet = FactLine & { headings?: string[] }

/** Returns a fact for each bullet, about the heading above it. Code blocks, comments and front matter are passed over. */
export function readMarkdown(content: string): Bullet[] {
  const lines = printable(content.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' '))
    .replace(/^---\n(?=\w+:)[\s\S]*?\n---\n/, '')
    .replace(/^[ \t]*<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm, '')
    .split('\n')
  return outlineBullets(readBlocks(lines))
    .filter((bullet) => !onlyIntroduces(bullet) && /[\p{L}\p{N}]/u.test(bullet.text))
    .map((bullet) => toFactLine(bullet, content.startsWith(`${EXPORT_TITLE}\n## `)))
}

function onlyIntroduces({ text, hasChildren }: Entry): boolean {
  return hasChildren && (INTRODUCES.test(text) || isLabel(text) || onlyForbids(text))
}

function toFactLine(bullet: Entry, isExport: boolean): Bullet {
  const trail: Entry[] = []
  for (let { parent } = bullet; parent; parent = parent.parent) trail.unshift(parent)
  // Nothing between a ban and its bullet is left out: it may be "Exceptions".
  const first = trail.findIndex(
    (entry) => givesMeaning(entry) || (!isExport && entry.type === 'heading' && CLAUSE.test(entry.text)),
  )
  const leads = first < 0 ? [] : trail.slice(first).map(({ text }) => asLead(text))
  const label = KIND_LABEL.exec(bullet.text)
  const text = [...leads, bullet.text.slice(label?.[0].length)].join(' ')
  checkLimit(`The bullet "${oneLine(text, 40)}"`, text.length, LIMITS.factCharacters)

  const headings = trail.filter(({ type }) => type === 'heading')
  const topic = headings.findLast(({ text }) => !mayForbid(text))?.text ?? ''
  const kinds = trail
    .filter((entry) => entry.type !== 'bullet' || onlyIntroduces(entry))
    .map(({ text }) => kindUnder(text))
  return {
    text: text.toWellFormed(),
    kind: FACT_KINDS.find((name) => name === label?.[1]?.toLowerCase()) ?? kinds.findLast(Boolean),
    about: NO_SUBJECT.test(topic) ? undefined : topic || undefined,
    headings: headings.flatMap(({ text }) => text || []),
  }
}

/** Without it the bullet would say less, as under "Before a release:", or the opposite, as under "Don't". */
function givesMeaning(entry: Entry): boolean {
  const { type, text } = entry
  if (type === 'lead' || mayForbid(text)) return true
  return type === 'bullet' && (onlyIntroduces(entry) || /^\S+(?: \S+){0,2}(?<![.!?])$/.test(text))
}

function asLead(text: string): string {
  const short = text.length > LONGEST_PARENT && !INTRODUCES.test(text) ? oneLine(text, LONGEST_PARENT) : text
  return INTRODUCES.test(short) || /[.!?。]$/.test(short) ? short : `${short}:`
}
