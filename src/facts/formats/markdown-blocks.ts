import { onlyForbids } from './headings'

const BULLET = /^(\s*)(?:[-*+•]|\d{1,3}[.)])(?:\s+|$)(?:\[[ xX]\]\s+)?(.*)/
const HEADING = /^ {0,3}(#{1,6})\s+(.*)/
const UNDERLINE = /^ {0,3}(?:(={3,})|-{3,})\s*$/
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/
const RULE = /^\s*([-*_=])(?:\s*\1){2,}\s*$/

const QUOTE = /^(?: {0,3}> ?)+/
const LABEL =
  /^[^\p{L}\p{N}*_<]{0,8}(?:(\*{1,3}|_{1,3})[^*_]{1,200}\1|(?:<details>)?<(b|strong|summary|h\d)>.{1,200}<\/\2>)[^\p{L}\p{N}]{0,8}$/u

/** Returns whether a line is all emphasis, which people write in place of a heading. */
export function isLabel(line: string): boolean {
  return LABEL.test(line.trim())
}

/** Wrapped lines are joined. `level` is a heading's, and `indent` that of a bullet or of prose. */
export type Block = {
  type: 'heading' | 'label' | 'bullet' | 'prose' | 'code' | 'rule'
  text: string
  level?: number
  indent?: number
}

/** Returns the blocks that lines of Markdown make, in order. */
export function readBlocks(lines: readonly string[]): Block[] {
  const blocks: Block[] = []
  let fence: string | undefined
  let isFenceQuoted = false
  let open: Block | undefined
  const start = (block: Block): Block => {
    blocks.push(block)
    return block
  }
  for (const written of lines) {
    const line: string = fence && !isFenceQuoted ? written : written.replace(QUOTE, '')
    const marks = FENCE.exec(line)?.[1]
    const heading = HEADING.exec(line)
    const underline = UNDERLINE.exec(line)
    const bullet = BULLET.exec(line)
    const indent = (/^\s*/.exec(line)?.[0] ?? '').replaceAll('\t', '    ').length
    const previous = open
    open = undefined
    if (fence && marks?.startsWith(fence)) fence = undefined
    else if (fence) open = extend(previous, '\n', line)
    else if (marks) {
      fence = marks
      isFenceQuoted = line !== written

      open = start({ type: 'code', text: '' })
    } else if (heading) start({ type: 'heading', text: heading[2] ?? '', level: heading[1]?.length })
    else if (underline && previous?.type === 'prose' && previous.indent === 0)
      Object.assign(previous, { type: 'heading', level: underline[1] ? 1 : 2 })
    else if (RULE.test(line)) start({ type: 'rule', text: '' })
    else if (bullet) open = start({ type: 'bullet', text: (bullet[2] ?? '').trim(), indent })
    else if (isLabel(line) && (!previous || indent === 0 || onlyForbids(line)))
      start({ type: 'label', text: line.trim(), indent })
    else if (previous?.type === 'bullet' && startsLead(line, indent))
      open = start({ type: 'prose', text: line.trim(), indent })
    else if (line.trim())
      open = extend(previous, ' ', line) ?? start({ type: 'prose', text: line.trim(), indent })
  }
  return blocks
}

/** Markdown would join this line to the bullet above it, but its writer meant it for the bullets below. */
function startsLead(line: string, indent: number): boolean {
  if (/^\p{Ll}/u.test(line.trim())) return false
  const introduces = /[:：]$/.test(line.trim())
  return indent === 0 ? introduces || onlyForbids(line) : introduces && onlyForbids(line)
}

function extend(block: Block | undefined, joint: string, line: string): Block | undefined {
  if (block && line.trim()) block.text += (block.text && joint) + line.trim()
  return block
}
