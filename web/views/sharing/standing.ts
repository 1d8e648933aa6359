import type { GrantView } from '../../../src/sharing/grant-view'
import type { ShareStatus } from '../../../src/sharing/sharing-status'
import type { Child } from '../../dom'
import { h } from '../../dom'
import { icon } from '../../parts/icon'
import { badge } from '../../parts/layout'
import { time } from '../../parts/time'

/** A share as this machine recorded it, with the chain's grant: null if it has none, undefined if unknown. */
export type Standing = ShareStatus & { grant: GrantView | null | undefined }

/** A read needs both: an active share here and a live grant there. */
export function isLive({ state, grant }: Standing): boolean {
  return state === 'active' && grant?.live === true
}

export function stateBadge(standing: Standing): HTMLElement {
  const { state, grant } = standing
  if (isLive(standing)) return badge('live', 'good')
  if (state === 'pending' || state === 'revoking' || state === 'suspended') return badge(state, 'warn')
  if (grant === undefined) return badge('unchecked')
  return grant ? badge('expired') : badge('not on chain', 'danger')
}

export function expiry({ expiresAt }: Pick<GrantView, 'expiresAt'>): HTMLElement {
  return expiresAt ? time(expiresAt, 'left') : h('small', {}, 'no expiry')
}

/** The address is always whole, because a shortened one can be imitated. */
export function person(address: string, name: string | null): Child {
  return h('span', { class: 'person' }, name && h('b', {}, name), h('span', { class: 'mono' }, address))
}

export function folderName(path: string): string {
  return path === '.' ? 'the whole repo' : `${path}/`
}

/** Returns a link to the explorer, on a network that has one. */
export function explorerLink(url: string | null, text: string): Child {
  return url && h('a', { class: 'out', href: url, target: '_blank', rel: 'noreferrer' }, text, icon('out'))
}
