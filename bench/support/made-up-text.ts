import { commitMessages } from './repo-text'

/** Returns a maker of text whose words are as frequent as in a repo's commit messages. The same seed gives the same text. */
export function textMaker(repo: string): (seed: number, length: number) => string {
  const words = commitMessages(repo).flatMap(({ message }) => message.match(/[A-Za-z]{2,20}/g) ?? [])
  return (seed, length) => {
    // Lehmer's generator, with the seed spread first so that neighbouring seeds share nothing.
    let state = Math.imul(seed + 1, 0x9e3779b1) >>> 1 || 1
    return Array.from({ length }, () => {
      state = (state * 48_271) % 0x7fffffff
      return words[state % words.length]
    }).join(' ')
  }
}

/** Returns a question that has the first few words of a text. */
export function questionOn(text: string): string {
  return `${text.split(' ').slice(0, 7).join(' ')}?`
}
