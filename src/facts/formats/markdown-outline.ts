import { LIMITS } from '../../limits'
import { oneLine } from '../../text/phrases'
import { mayForbid, onlyForbids } from './headings'
import type { Block } from './markdown-blocks'

/** A heading, lead-in or bullet, under the one that governs it. */
export type Entry = {
  type: 'title' | 'heading' | 'lead' | 'bullet'
  text: string
  /** An entry governs the deeper ones that follow it. Headings are the shallowest, and bullets go by their indent. */
  depth: number
  parent: Entry | undefined
  hasChildren: boolean
}

export const INTRODUCES = /[:：][*_]{0,3}$/
/** Depths. A heading's level is added to `HEADING`, and a paragraph is just above the bullets of its own indent. */
const [HEADING, OUTER_LABEL, LABEL, OUTER_PARAGRAPH, PARAGRAPH, FLAT_BAN] = [-10, -3, -2, -1, -0.5, -0.25]
const LONGEST_COMMAND = 500
const LONGEST_LEAD = 400
const POINTS_BACK = /\b(?:the above|of th[eo]se|these are)\b/i
const PERMITS = /^\W*(?:always|do|allowed)\W*$/i

/** `last` is the newest entry that can still govern what comes, and `list` holds the bullets just read. */
type Outline = { last: Entry | undefined; list: Entry[] }

/** Returns the bullets among the blocks, each linked to all that stands over it. */
export function outlineBullets(blocks: readonly Block[]): Entry[] {
  // A lone top heading names the file, not a subject.
  const titleLevel = blocks.filter(({ level }) => level === 1).length === 1 ? 1 : 0
  const outline: Outline = { last: undefined, list: [] }
  return blocks.flatMap((block, at) => {
    const next = blocks[at + 1]
    if (block.type === 'bullet') return addBullet(outline, block, next)
    if (block.type === 'code') addCommand(outline, block)
    else {
      if (block.type === 'heading') addHeading(outline, block, block.level === titleLevel)
      else if (block.type === 'rule') addRule(outline)
      else if (block.type === 'label' && block.indent === 0) addLabel(outline, block)
      else addParagraph(outline, block, next)
      outline.list = []
    }
    return []
  })
}

function above(entry: Entry | undefined, depth: number): Entry | undefined {
  let found = entry
  while (found && found.depth >= depth) found = found.parent
  return found
}

function close(outline: Outline, depth: number): void {
  outline.last = above(outline.last, depth)
}

function add(outline: Outline, type: Entry['type'], text: string, depth: number): Entry {
  const parent = above(outline.last, depth)
  if (parent) parent.hasChildren = true
  outline.last = { type, text, depth, parent, hasChildren: false }
  return outline.last
}

/** A ban that has had no list yet is still waiting for one, whatever comes between. */
function waitingBan({ last }: Outline): Entry | undefined {
  const isBan = last?.type === 'lead' && !last.hasChildren && mayForbid(last.text)
  return isBan &&
    (INTRODUCES.test(last.text) ||
      onlyForbids(last.text) ||
      last.depth <= LABEL ||
      /following|below|these/i.test(last.text))
    ? last
    : undefined
}

function addHeading(outline: Outline, { text, level = 0 }: Block, isTitle: boolean): void {
  const ban = waitingBan(outline)
  const section = above(outline.last, OUTER_LABEL)?.depth ?? HEADING
  if (ban && section < HEADING + level) ban.depth = section + 0.5
  add(outline, isTitle ? 'title' : 'heading', plain(text), HEADING + level)
}

function addRule(outline: Outline): void {
  if (!waitingBan(outline)) close(outline, OUTER_LABEL)
}

/** Of two labels in a row the first stands over the second, and over those that follow it. */
function addLabel(outline: Outline, { text }: Block): void {
  const ban = waitingBan(outline)
  if (mayForbid(text) || PERMITS.test(text)) close(outline, OUTER_LABEL)
  else if (ban) ban.depth = Math.min(ban.depth, OUTER_LABEL)
  add(outline, 'lead', INTRODUCES.test(text) ? text : plain(text), LABEL)
}

function addParagraph(outline: Outline, { type, text, indent = 0 }: Block, next: Block | undefined): void {
  const ban = waitingBan(outline)
  const lead = type === 'label' ? plain(text) : leadIn(text)
  if (lead === undefined) {
    if (indent === 0 && !ban) close(outline, OUTER_PARAGRAPH)
    return
  }
  // "Never do any of the above."
  if (next?.type !== 'bullet' && !INTRODUCES.test(lead) && mayForbid(lead) && POINTS_BACK.test(lead))
    for (const bullet of outline.list) bullet.text += ` (${lead})`
  if (ban && indent === 0 && !PERMITS.test(lead)) ban.depth = Math.min(ban.depth, OUTER_PARAGRAPH)
  // "Always:" ends a "**Never**" above it.
  else if (indent === 0 && PERMITS.test(lead)) close(outline, OUTER_LABEL)
  add(outline, 'lead', lead, indent + PARAGRAPH)
}

/** Returns the part of a paragraph that gives a list its meaning, if any does. */
function leadIn(paragraph: string): string | undefined {
  const sentences = paragraph.split(/(?<=[.!?]) (?=\p{Lu})/u)
  const ban = sentences.findLastIndex(mayForbid)
  const isCaption = /^[^.!?。|]{1,60}$/.test(paragraph) && /[\p{L}❌🚫⛔]/u.test(plain(paragraph))
  if (ban < 0 && !INTRODUCES.test(paragraph)) return isCaption ? plain(paragraph) : undefined
  const lead = sentences.slice(ban).join(' ')
  if (lead.length <= LONGEST_LEAD) return lead
  return ban < 0 ? lead.slice(-LONGEST_LEAD) : oneLine(lead, LONGEST_LEAD)
}

function addBullet(outline: Outline, { text, indent = 0 }: Block, next: Block | undefined): Entry[] {
  // "- Never:" with nothing under it governs the bullets beside it, until "- Always:" or the like.
  const isFlat = next?.type === 'bullet' && next.indent === indent
  if (isFlat && (onlyForbids(text) || PERMITS.test(text))) {
    add(outline, 'lead', text, indent + FLAT_BAN)
    return []
  }
  if (PERMITS.test(text)) close(outline, indent + FLAT_BAN)
  const bullet = add(outline, 'bullet', text, indent)
  outline.list.push(bullet)
  return [bullet]
}

/** "Run the tests:" says nothing without the command under it. */
function addCommand({ last }: Outline, { text }: Block): void {
  if (last?.type === 'bullet' && INTRODUCES.test(last.text) && text.length <= LONGEST_COMMAND)
    last.text = `${last.text} ${text}`.trim()
}

function plain(text: string): string {
  const unmarked = oneLine(text, LIMITS.nameCharacters).replace(
    /[*`]|#+\s*$|<\/?(?:b|strong|em|u|summary|details|h\d)>/g,
    '',
  )
  return unmarked.replace(/^(_{1,3})([^_]+ [^_]+|\p{Lu}[^_]+)\1$/u, '$2').trim()
}
