import { stemsOf } from '../../text/words'

/** What a number measures. A `count` has no unit that is known. */
export type Measure = 'time' | 'clock' | 'bytes' | 'share' | 'money' | 'count'

/** `of` is the stem of what a count counts, if it says. */
export type Quantity = { measure: Measure; amount: string; of: string | undefined }

const SPELLED = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ')
const TIME = '(?:ms|s|h|d|(?:(?:milli)?sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year)s?)\\b'
const AMOUNT = `\\d+(?:[.,:]\\d+)*|\\b(?:${SPELLED.join('|')}|single|twice)\\b|\\b(?:an?(?! second)|every)(?= ${TIME})`
const QUANTITY = new RegExp(`(?<![\\w.])([$£€])?(${AMOUNT})[ -]?(%|[a-z]+(?:-[a-z]+)?)?`, 'gi')

const UNITS: [Measure, RegExp][] = [
  ['time', new RegExp(`^${TIME}`, 'i')],
  ['clock', /^[ap]m$/i],
  ['bytes', /^(?:[kmgt]i?b|bytes?)$/i],
  ['share', /^(?:%|percent)$/i],
]

const ANY: Measure[] = ['time', 'bytes', 'share', 'money', 'count']
const ASKS_FOR: [RegExp, Measure[]][] = [
  [new RegExp(`\\bhow many ${TIME}`, 'i'), ['time']],
  [/\bhow many\b/i, ['count']],
  [/\bhow (?:long|often|soon|old|frequently)\b|\b(?:timeout|interval|ttl|duration|delay)\W*$/i, ['time']],
  [/\bwhat time\b/i, ['clock']],
  [/\bhow (?:much|big|large|far|fast|high|wide)\b|\bat what\b/i, ANY],
  [
    /\b(?:size|limit|cap|max\w*|min(?:imum)?|(?:larg|bigg|small|high|low)est|threshold|price|fee|port|code|version)\b/i,
    ANY,
  ],
]

/** Returns the numbers in a text, each with what it measures. */
export function quantitiesIn(text: string): Quantity[] {
  return [...text.matchAll(QUANTITY)].flatMap(([, currency, number = '', unit = '']) => {
    const spelled = SPELLED.indexOf(number.toLowerCase())
    const bare = currency ? 'money' : number.includes(':') ? 'clock' : 'count'
    const measure = UNITS.find(([, units]) => units.test(unit))?.[0] ?? bare
    const of = measure === 'count' ? stemsOf(unit)[0] : undefined
    // "Added one" counts nothing.
    if (spelled === 1 && measure === 'count' && !of) return []
    return { measure, amount: spelled < 0 ? number : String(spelled), of }
  })
}

/** Returns what the answer to a question may measure; nothing, unless it plainly asks for a number. */
export function measuresAsked(question: string): Measure[] {
  return ASKS_FOR.find(([asks]) => asks.test(question))?.[1] ?? []
}
