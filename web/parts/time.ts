import { DAY, HOUR, MINUTE, SECOND } from '../../src/text/time'
import { h } from '../dom'

const FULL = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' })
const DATE = new Intl.DateTimeFormat('en', { dateStyle: 'medium' })

const WORDINGS = {
  ago: (time: number): string => {
    const past = Date.now() - time
    if (past < MINUTE) return 'just now'
    return past < 7 * DAY ? `${span(past)} ago` : DATE.format(time)
  },
  left: (time: number): string => (time > Date.now() ? `${span(time - Date.now())} left` : 'expired'),
}

/** Returns a moment as "5 min ago" or "2 days left". It stays true while the page is open. */
export function time(iso: string, wording: keyof typeof WORDINGS = 'ago'): HTMLElement {
  const at = Date.parse(iso)
  return h('time', { dateTime: iso, title: FULL.format(at), 'data-wording': wording }, WORDINGS[wording](at))
}

/** Returns a bar that empties between two moments. */
export function timeBar(since: string, until: string): HTMLElement {
  const max = Date.parse(until) - Date.parse(since)
  return h('progress', {
    max,
    value: Date.parse(until) - Date.now(),
    'data-until': until,
    'aria-hidden': true,
  })
}

export function keepTimesCurrent(): void {
  setInterval(() => {
    for (const element of document.querySelectorAll('time')) {
      const text = WORDINGS[element.dataset.wording as keyof typeof WORDINGS](Date.parse(element.dateTime))
      if (element.textContent !== text) element.textContent = text
    }
    for (const bar of document.querySelectorAll('progress'))
      bar.value = Date.parse(bar.dataset.until ?? '') - Date.now()
  }, SECOND)
}

function span(milliseconds: number): string {
  if (milliseconds < MINUTE) return `${Math.ceil(milliseconds / SECOND)} s`
  if (milliseconds < HOUR) return `${Math.round(milliseconds / MINUTE)} min`
  return milliseconds < 2 * DAY
    ? `${Math.round(milliseconds / HOUR)} h`
    : `${Math.round(milliseconds / DAY)} days`
}
