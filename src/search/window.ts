import { wordsOf } from '../text/words'

/** A part of a text, and how many lines come before it. */
export type Window = { text: string; linesBefore: number }

const WINDOW_CHARACTERS = 900
const UNIT_CHARACTERS = 300

/** Returns the whole of a short text, or the run of lines or sentences that has most of the question's words. */
export function bestWindow(text: string, weights: ReadonlyMap<string, number>): Window {
  if (text.length <= WINDOW_CHARACTERS) return { text, linesBefore: 0 }
  const units = splitUnits(text).map((unit) => {
    const stems = wordsOf(text.slice(unit.start, unit.end)).flatMap(({ stem, parts }) => [stem, ...parts])
    return { ...unit, stems: stems.filter((stem) => weights.has(stem)) }
  })
  let best = { start: 0, end: 0, score: -1 }
  units.forEach(({ start, stems: opening }, first) => {
    // The top is preferred, as it has the subject or heading; otherwise a window opens on a match.
    if (first > 0 && opening.length === 0) return
    const inside = units.slice(first).filter(({ end }) => end - start <= WINDOW_CHARACTERS)
    const stems = new Set(inside.flatMap((unit) => unit.stems))
    const score = [...stems].reduce((sum, stem) => sum + (weights.get(stem) ?? 0), 0)
    if (score > best.score + 1e-9) best = { start, end: inside.at(-1)?.end ?? start, score }
  })
  // Room left at the end of the text goes to what leads up to the match.
  const start = units.find((unit) => best.end - unit.start <= WINDOW_CHARACTERS)?.start ?? best.start
  return { text: text.slice(start, best.end), linesBefore: text.slice(0, start).split('\n').length - 1 }
}

/** Returns the non-blank lines, with long ones cut after a sentence or else at a space. */
function splitUnits(text: string): { start: number; end: number }[] {
  const units: { start: number; end: number }[] = []
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g))
    for (let start = 0; start < line.length; ) {
      const rest = line.slice(start, start + UNIT_CHARACTERS)
      const isLast = start + rest.length === line.length
      const unit = isLast ? rest : (/^.*(?:[.!?] |。)|^.* |^.*[^\ud800-\udbff]/s.exec(rest)?.[0] ?? rest)
      if (unit.trim()) units.push({ start: index + start, end: index + start + unit.trimEnd().length })
      start += unit.length
    }
  return units
}
