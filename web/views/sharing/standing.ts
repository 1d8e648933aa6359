import type { GrantView } from '../../../src/sharing/grant-view'
import type { ShareStatus } from '../../../src/sharing/sharing-status'
import { SECOND } from '../../../src/text/time'
import { type Child, fill, h } from '../../dom'
import { icon } from '../../parts/icon'
import { badge } from '../../parts/layout'
import { time } from '../../parts/time'

/** A share as this machine recorded it, with the chain's grant: null if it has none, undefined if unknown. */
export type Standing = ShareStatus & { grant: GrantView | null | undefined }

const MOMENT = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' })

/** A read needs both: an active share here and a live grant there. */
export function isLive({ state, grant }: Standing): boolean {
  return state === 'active' && grant?.live === true
}

export function stateOf(standing: Standing): Child {
  const { state, paused, grant, expiresAt } = standing
  if (isLive(standing)) return liveUntil(expiresAt)
  if (state === 'expired') return badge('expired')
  if (state !== 'active') return badge(paused ? 'paused' : state, 'warn')
  if (grant === undefined) return badge('unchecked')
  return grant ? badge('expired') : badge('not on chain', 'danger')
}

/** Returns "live" with the time that is left, which turns to "expired" while the page is open. */
export function liveUntil(expiresAt: string | null): HTMLElement {
  return whileLasting(expiresAt, [badge('live', 'good'), ' ', expiry(expiresAt)], badge('expired'))
}

/** Returns what shows `during` until a moment, and `after` from then on. */
export function whileLasting(end: string | null, during: Child, after?: Child): HTMLElement {
  // A second early, so that no countdown in `during` is seen to have run out.
  const isOver = (): boolean => end !== null && Date.parse(end) <= Date.now() + SECOND
  const element = h('span', { class: 'lasting' }, isOver() ? after : during)
  const look = (): void => {
    if (isOver()) fill(element, after)
    else if (element.isConnected) setTimeout(look, SECOND / 2)
  }
  if (end) setTimeout(look, SECOND / 2)
  return element
}

export function expiry(expiresAt: string | null): HTMLElement {
  return expiresAt ? time(expiresAt, 'left') : h('small', {}, 'no expiry')
}

/** Returns a date with its time of day, for a record in which "2 days ago" is too loose. */
export function moment(iso: string): string {
  return MOMENT.format(Date.parse(iso))
}

/** The address is always whole, because a shortened one can be imitated. */
export function person(address: string, name: string | null, ...marks: Child[]): Child {
  const title = (name || marks.some(Boolean)) && h('span', { class: 'name' }, name && h('b', {}, name), marks)
  return h('span', { class: 'person' }, title, h('span', { class: 'mono' }, address))
}

export function readerOf({ reader, readerName, isTeam }: Standing): Child {
  return person(reader, readerName, isTeam && badge('team', 'accent'))
}

export function folderName(path: string): string {
  return path === '.' ? 'the whole repo' : `${path}/`
}

/** Returns a link to the explorer, on a network that has one. */
export function explorerLink(url: string | null | undefined, text: string): Child {
  return url && h('a', { class: 'out', href: url, target: '_blank', rel: 'noreferrer' }, text, icon('out'))
}
