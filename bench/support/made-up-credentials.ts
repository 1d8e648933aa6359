import { createHash } from 'node:crypto'

/** A prompt, and the credential in it. A harmless one has none. */
export type Prompt = { text: string; secret: string | undefined }

const LOWER = 'abcdefghijklmnopqrstuvwxyz'
const UPPER = LOWER.toUpperCase()
const DIGITS = '0123456789'
const ALPHABETS: Record<string, string> = {
  a: LOWER + UPPER + DIGITS,
  b: `${LOWER}${UPPER}${DIGITS}+/`,
  w: `${LOWER}${UPPER}${DIGITS}_-`,
  c: LOWER + UPPER,
  l: LOWER + DIGITS,
  U: UPPER + DIGITS,
  h: `${DIGITS}abcdef`,
  H: `${DIGITS}ABCDEF`,
  d: DIGITS,
}
const WORDS =
  'amber badger canyon dolphin ember falcon glacier harbor iris juniper kestrel lantern meadow nectar otter purple quartz raven saffron tundra velvet walnut'.split(
    ' ',
  )

/**
 * Fills a template from a seed, so that no committed file holds anything like a credential. `«…»` marks the
 * credential, `{h32}` is 32 characters of an alphabet above, and `{password}` and the like are made below.
 */
export function fillTemplate(template: string, seed: string): Prompt {
  let drawn = 0
  const below = (limit: number): number =>
    createHash('sha256').update(`${seed} ${template} ${drawn++}`).digest().readUInt32BE() % limit
  const pick = (items: ArrayLike<string>): string => items[below(items.length)] ?? ''
  const run = (alphabet: string, length: number): string =>
    Array.from({ length }, () => pick(ALPHABETS[alphabet] ?? '')).join('')
  const word = (): string => pick(WORDS)
  const capital = (): string => word().replace(/^./, (first) => first.toUpperCase())
  const password = (): string =>
    pick([
      `${capital()}${run('d', 4)}${pick('!#*')}`,
      `${word()}${run('d', 2)}`,
      `${capital()}${pick('_-@')}${capital()}${run('d', 1)}`,
      run('a', 14),
      `${run('a', 5)}${pick('!#%^*')}${run('a', 6)}`,
    ])
  const makers: Record<string, () => string> = {
    password,
    word: () => word() + word(),
    phrase: () => [word(), word(), word()].join('-'),
    words: () => [word(), word(), word(), word()].join(' '),
    basic: () => Buffer.from(`${word()}:${password()}`).toString('base64'),
    uuid: () => [8, 4, 4, 4, 12].map((length) => run('h', length)).join('-'),
  }
  const marked = template.replace(/\{([a-zA-Z]+)(\d*)\}/g, (whole, name: string, length: string) =>
    length ? run(name, Number(length)) : (makers[name]?.() ?? whole),
  )
  return { text: marked.replace(/[«»]/g, ''), secret: /«(.*)»/.exec(marked)?.[1] }
}
