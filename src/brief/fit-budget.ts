export type Section = { title: string; lines: string[]; taken: number }

/** Takes a line from each section in turn, so that a long one cannot crowd out the rest. */
export function fit(opening: string, sections: readonly Section[], budget: number): string {
  let left = budget
  const afford = (text: string): boolean => {
    const fits = tokensIn(text) <= left
    if (fits) left -= tokensIn(text)
    return fits
  }
  const hasOpening = afford(opening)
  for (let round = 0; sections.some(({ taken }) => taken === round); round++)
    for (const section of sections) {
      const line = section.taken === round ? section.lines[round] : undefined
      if (line && afford(round === 0 ? `\n${section.title}\n${line}` : line)) section.taken++
    }
  const blocks = sections.map(
    ({ title, lines, taken }) => taken > 0 && [title, ...lines.slice(0, taken)].join('\n'),
  )
  return [hasOpening && opening, ...blocks].filter(Boolean).join('\n\n')
}

/** An estimate on the high side, with its line end: three ASCII characters to a token, and one of any other. */
function tokensIn(text: string): number {
  const ascii = text.replace(/[^ -~\n]/g, '').length
  return Math.ceil((ascii + 1) / 3) + text.length - ascii
}
