const BULLET = /^(\s*)(?:[-*+•]|\d{1,3}[.)])(?:\s+|$)(?:\[[ xX]\]\s+)?(.*)/
const HEADING = /^ {0,3}(#{1,6})\s+(.*)/
const UNDERLINE = /^ {0,3}(?:(={3,})|-{3,})\s*$/
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/
const RULE = /^\s*([-*_=])(?:\s*\1){2,}\s*$/

/** Wrapped lines are joined. `level` is a heading's, and `indent` that of a bullet or of prose. */
export type Block = {
  type: 'heading' | 'bullet' | 'prose' | 'code' | 'rule'
  text: string
  level?: number
  indent?: number
}

/** Returns the blocks that lines of Markdown make, in order. */
export function readBlocks(lines: readonly string[]): Block[] {
  const blocks: Block[] = []
  let fence: string | undefined
  let open: Block | undefined
  const start = (block: Block): Block => {
    blocks.push(block)
    return block
  }
  for (const line of lines) {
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
      open = start({ type: 'code', text: '' })
    } else if (heading) start({ type: 'heading', text: heading[2] ?? '', level: heading[1]?.length })
    else if (underline && previous?.type === 'prose' && previous.indent === 0)
      Object.assign(previous, { type: 'heading', level: underline[1] ? 1 : 2 })
    else if (RULE.test(line)) start({ type: 'rule', text: '' })
    else if (bullet) open = start({ type: 'bullet', text: (bullet[2] ?? '').trim(), indent })
    else if (line.trim())
      open = extend(previous, ' ', line) ?? start({ type: 'prose', text: line.trim(), indent })
  }
  return blocks
}

function extend(block: Block | undefined, joint: string, line: string): Block | undefined {
  if (block && line.trim()) block.text += (block.text && joint) + line.trim()
  return block
}
