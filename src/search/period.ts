import { DAY, HOUR, readDuration } from '../text/time'

export type Period = { from: number; to: number }

const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ')
const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday']
const MONTH =
  'jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?'
const DAY_OF_MONTH = '\\d\\d?(?:st|nd|rd|th)?'
const DATE = `(?:${DAY_OF_MONTH} (?:of )?(?:${MONTH})|(?:${MONTH}) ${DAY_OF_MONTH})(?:,? \\d{4})?`
const AMOUNT = `\\d{1,3}|(?:a )?couple of|(?:a )?few|an?|${NUMBERS.join('|')}`
const UNIT = '(?:hour|day|week|month|year)s?'

type View = (match: readonly string[], now: number) => Period

/** Periods are generous: people round, and their day may not be UTC's. */
const READINGS: readonly (readonly [string, View])[] = [
  [
    `(${AMOUNT}) (${UNIT}) ago`,
    ([, amount = '', unit = ''], now) => {
      const slack = Math.max(span('a', unit) * 0.6, span(amount, unit) * 0.15, /hour/.test(unit) ? 0 : DAY)
      return { from: now - span(amount, unit) - slack, to: now - span(amount, unit) + slack }
    },
  ],
  [
    `(?:last|past) (${AMOUNT}) (${UNIT})`,
    ([, amount = '', unit = ''], now) => ({ from: now - span(amount, unit) * 1.1, to: now }),
  ],
  [
    '(?:the last|the past|this) (hour|day|week|month|year)',
    ([, unit = ''], now) => ({ from: now - span('a', unit) * 1.1, to: now }),
  ],
  ['last (week|month|year)(?:end)?', ([, unit = ''], now) => ({ from: now - span('2', unit), to: now })],
  [
    `(?:last|on) (${WEEKDAYS.join('|')})`,
    ([, day = ''], now) => {
      const start =
        now - (now % DAY) - (((new Date(now).getUTCDay() - WEEKDAYS.indexOf(day) + 6) % 7) + 1) * DAY
      return { from: start - 12 * HOUR, to: start + 36 * HOUR }
    },
  ],
  ['yesterday|last night', (_, now) => ({ from: now - 2 * DAY, to: now })],
  ['today|this morning', (_, now) => ({ from: now - DAY, to: now })],
  [`(?:on|from) (?:the )?(${DATE})`, ([, date = ''], now) => dayOf(date, now)],
  [
    `(?:in|during|last) (${MONTH})(?:,? (\\d{4}))?`,
    ([, name = '', year], now) => {
      const month = monthOf(name)
      const from = latest(now, year, (each) => Date.UTC(each, month))
      return { from, to: Date.UTC(new Date(from).getUTCFullYear(), month + 1) }
    },
  ],
  [
    '(?:in|during) ((?:19|20)\\d\\d)',
    ([, year]) => ({ from: Date.UTC(Number(year), 0), to: Date.UTC(Number(year) + 1, 0) }),
  ],
  [
    '(?<=on |from )\\d{4}-\\d\\d-\\d\\d',
    ([day]) => ({ from: Date.parse(`${day}T00:00Z`), to: Date.parse(`${day}T23:59:59Z`) }),
  ],
]

/** Returns the period that a question speaks of, if any, and the question without those words. */
export function findPeriod(
  text: string,
  now: number,
): { period: Period | undefined; rest: string; named?: string } {
  if (
    /ago|last|past|this|day|\d-\d|\b(?:in|on|from|during) (?:the )?(?:\d|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec))/i.test(
      text,
    )
  )
    for (const [pattern, read] of READINGS) {
      const match = new RegExp(`\\b(?:${pattern})\\b`, 'i').exec(text)
      const period =
        match &&
        read(
          match.map((group) => group?.toLowerCase()),
          now,
        )
      if (!period || Number.isNaN(period.from)) continue
      // A date may be what was spoken of, and not when, so its words are looked for too.
      const isNamed = /^(?:in|on|from|during) /i.test(match[0])
      return { period, rest: text.replace(match[0], ' '), ...(isNamed && { named: match[0] }) }
    }
  return { period: undefined, rest: text }
}

function monthOf(text: string): number {
  return MONTH.split('|').findIndex((month) => text.includes(month.slice(0, 3)))
}

function dayOf(date: string, now: number): Period {
  const day = Number(/\b\d\d?(?!\d)/.exec(date)?.[0])
  const start = latest(now, /\d{4}/.exec(date)?.[0], (year) => Date.UTC(year, monthOf(date), day))
  return { from: start - 12 * HOUR, to: start + 36 * HOUR }
}

/** A date with no year is the latest that is past. */
function latest(now: number, year: string | undefined, startIn: (year: number) => number): number {
  if (year) return startIn(Number(year))
  const current = new Date(now).getUTCFullYear()
  return startIn(startIn(current) <= now ? current : current - 1)
}

function span(amount: string, unit: string): number {
  const count =
    Number(amount) || NUMBERS.indexOf(amount) + 1 || (/few/.test(amount) ? 3 : /couple/.test(amount) ? 2 : 1)
  return readDuration(`${count} ${unit}`) ?? DAY
}
