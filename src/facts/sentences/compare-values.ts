import type { Statement } from './statement'
import { stemsOf, type Token } from './tokens'
import { oppositeOf, SETTINGS, tradeOf, VALUE_WORDS } from './vocabulary'

/**
 * How two values differ. `opposite`: they exclude each other. `amount`: one quantity, another number.
 * `version`: one product, another number. `rival`: known tools for one job. `alike`: of one sort, such as
 * two names. `vague`: nothing is known. `apart`: they answer different questions.
 */
export type Difference = 'none' | 'opposite' | 'amount' | 'version' | 'rival' | 'alike' | 'vague' | 'apart'

/** Returns how the value of `next` differs from that of `old`. */
export function compareValues(old: Statement, next: Statement): Difference {
  const gone = onlyIn(old, next)
  const come = onlyIn(next, old)
  if (gone.length === 0 && come.length === 0) return 'none'
  if (old.value.length === 0 || next.value.length === 0) return 'apart'
  // One only says more than the other.
  if (gone.length === 0 || come.length === 0) return 'vague'

  const [before, after] = [gone, come].map((tokens) =>
    tokens.map(({ stem }) => oppositeOf(stem)).find(Boolean),
  )
  if (before && after && before.set === after.set) return before.side === after.side ? 'none' : 'opposite'

  const [was, is] = [gone, come].map((tokens) => tokens.find(({ shape }) => shape === 'number'))
  if (was && is) return compareNumbers(old, was, is, [...gone, ...come])
  const hasName = [gone, come].map((tokens) => tokens.some(({ shape }) => shape === 'name'))
  const [oldTrade, newTrade] = [gone, come].map((tokens) =>
    stemsOf(tokens)
      .map(tradeOf)
      .find((trade) => trade !== undefined),
  )
  if (oldTrade !== undefined && newTrade !== undefined) return oldTrade === newTrade ? 'rival' : 'apart'
  if ((was || is) && !(hasName[0] && hasName[1]))
    return (old.value[0] === was || next.value[0] === is) && !next.isChange ? 'apart' : 'vague'
  const hasPath = [gone, come].map((tokens) => tokens.some(({ text }) => text.includes('/')))
  const sharesNoun = gone.length < old.value.length
  const isOneSort = (sharesNoun || hasName[0] === hasName[1]) && hasPath[0] === hasPath[1]
  return isOneSort && ![...gone, ...come].some(isDescription) ? 'alike' : 'vague'
}

/**
 * Returns whether the new value is surely just another value. A plain word may be a remark ("strict", then
 * "tricky"), and a word more may say where it holds ("30s", then "5s, staging only").
 */
export function isOtherValue(old: Statement, next: Statement): boolean {
  const [gone, come] = [onlyIn(old, next), onlyIn(next, old)]
  const isTool = ({ stem }: Token): boolean => tradeOf(stem) !== undefined
  if (!next.isChange && (come.length > gone.length || gone.some(isTool) !== come.some(isTool))) return false
  return come.length > 0 && come.every(({ shape, stem }) => shape !== 'word' || VALUE_WORDS.has(stem))
}

function onlyIn(one: Statement, other: Statement): Token[] {
  return one.value.filter(({ stem }) => !other.value.some((token) => token.stem === stem))
}

function isDescription({ text, shape }: Token): boolean {
  return (
    shape === 'word' &&
    /(?:able|ible|ive|ed|ous|-only)$|^(?:too|very|wrong|slow|fast|broken|high|low|important)$/.test(text)
  )
}

function compareNumbers(old: Statement, was: Token, is: Token, differing: Token[]): Difference {
  if (was.measure !== is.measure)
    return was.measure && is.measure ? 'apart' : old.isSetting ? 'vague' : 'apart'
  if (differing.some(({ shape }) => shape !== 'number')) {
    const countsOtherThings = old.value[0] === was && old.value.length > 1 && !old.isSetting
    return countsOtherThings ? 'apart' : 'alike'
  }
  const position = old.value.indexOf(was)
  const label = old.value[position - 1]
  if (label?.shape === 'name' && !SETTINGS.has(label.stem)) return 'version'
  // In "item 5" the number tells one of many apart; in "port 80" and "5 times" it is the value.
  const isLabel = label && !SETTINGS.has(label.stem) && !was.measure && position === old.value.length - 1
  return isLabel ? 'apart' : 'amount'
}
