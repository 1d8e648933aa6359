import { printable } from '../../../src/text/printable'
import { isUnspaced, tokensOf, wordsOf, wordsOfToken } from '../../../src/text/words'
import { type Child, h } from '../../dom'

export type Piece = { text: string; isMatch: boolean }
export type Match = (text: string) => Piece[]

/** Returns a function that cuts a text into what matches the question, by the index's own stems, and the rest. */
export function matcher(question: string): Match {
  const wanted = new Set(wordsOf(question).flatMap(({ stem, parts }) => [stem, ...parts]))
  const matches = (token: string): boolean =>
    wordsOfToken(token).some(({ stem, parts }) => [stem, ...parts].some((each) => wanted.has(each)))

  return (text) => {
    const pieces: Piece[] = []
    let done = 0
    const add = (end: number, isMatch: boolean): void => {
      const last = pieces.at(-1)
      if (last?.isMatch === isMatch) last.text += text.slice(done, end)
      else if (end > done) pieces.push({ text: text.slice(done, end), isMatch })
      done = end
    }
    for (const token of tokensOf(text).flatMap((run) => (isUnspaced(run) ? [...run] : [run]))) {
      // A token that normalising respelled is not found, and goes unmarked.
      const start = text.indexOf(token, done)
      if (start < 0) continue
      const isMatch = matches(token)
      // "Content-Length" reads better as one mark than as two.
      const isJoint = isMatch && pieces.at(-1)?.isMatch === true && /^[ .-]$/.test(text.slice(done, start))
      if (start > done) add(start, isJoint)
      add(start + token.length, isMatch)
    }
    if (done < text.length) add(text.length, false)
    return pieces
  }
}

export function marked(text: string, match: Match): Child {
  return match(printable(text)).map((piece) => (piece.isMatch ? h('mark', {}, piece.text) : piece.text))
}
