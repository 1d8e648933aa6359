export type Section = {
  /** What it is called where the brief says what it left out. */
  name: string
  title: string
  /** Returns its lines in order, and then undefined. Most are never asked for. */
  line(at: number): string | undefined
  /** How many lines it takes in each round. */
  pace: number
}

export type Fitted = {
  text: string
  /** How many lines of each section are in the text. */
  taken: Map<Section, number>
  leftOut: string[]
}

/** Returns as much as fits. Sections take lines in rounds, so that a long one cannot crowd out the rest. */
export function fit(sections: readonly Section[], budget: number): Fitted {
  const namesLeft = (taken: Fitted['taken']): string[] => [
    ...new Set(
      sections.filter((each) => each.line(taken.get(each) ?? 0) !== undefined).map(({ name }) => name),
    ),
  ]
  // Room for the notice may push out more, which makes the notice longer.
  let reserved = 0
  let taken = take(sections, budget)
  while (reserved < tokensIn(noticeOf(namesLeft(taken))) && namesLeft(taken).length > 0) {
    reserved = tokensIn(noticeOf(namesLeft(taken)))
    taken = take(sections, budget - reserved)
  }
  const leftOut = namesLeft(taken)
  const blocks = sections.map((section) => {
    const lines = Array.from({ length: taken.get(section) ?? 0 }, (_, at) => section.line(at))
    return lines.length > 0 && [section.title, ...lines].join('\n').trim()
  })
  const notice = leftOut.length > 0 && reserved <= budget && noticeOf(leftOut).trim()
  return { text: [...blocks, notice].filter(Boolean).join('\n\n'), taken, leftOut }
}

/** Returns the tokens that a section takes when it is whole. */
export function tokensOfSection({ title, line }: Section): number {
  let sum = tokensIn(`\n${title}`)
  for (let at = 0; line(at) !== undefined; at++) sum += tokensIn(line(at) ?? '')
  return sum
}

function noticeOf(names: readonly string[]): string {
  return `\nCut to fit the budget: ${names.join(', ')}.`
}

function take(sections: readonly Section[], budget: number): Fitted['taken'] {
  const taken = new Map(sections.map((section) => [section, 0]))
  let left = budget
  const takeLine = (section: Section): boolean => {
    const at = taken.get(section) ?? 0
    const line = section.line(at)
    const cost =
      line === undefined ? Infinity : tokensIn(line) + (at === 0 ? tokensIn(`\n${section.title}`) : 0)
    if (cost > left) return false
    left -= cost
    taken.set(section, at + 1)
    return true
  }
  const takeRound = (section: Section): boolean => {
    for (let count = 0; count < section.pace; count++) if (!takeLine(section)) return false
    return true
  }
  for (let going = sections; going.length > 0; ) going = going.filter(takeRound)
  return taken
}

/** An estimate on the high side, with its line end: three ASCII characters to a token, and one of any other. */
function tokensIn(text: string): number {
  const ascii = text.replace(/[^ -~\n]/g, '').length
  return Math.ceil((ascii + 1) / 3) + text.length - ascii
}
