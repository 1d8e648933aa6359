import type { Version } from '../../../src/actions/facts/fact-timeline'
import { call } from '../../api'
import { type Child, h } from '../../dom'
import { toastFailure } from '../../parts/toast'
import type { Reload } from './listed'

/** Returns which teammates get one of this machine's facts, with the way to change that. */
export function audience(fact: Version, reload: Reload): Child {
  const { id, status, approved, withheld, paths, sharedWith } = fact
  if (status !== 'current') return undefined
  if (fact.personal) return 'Never: it is personal'
  if (fact.workspace) return `Never: it is for the workspace ${fact.workspace}`
  if (fact.private) return 'Never, and no agent gets it: it is private'
  const change = (label: string, revoke: boolean): HTMLElement => {
    const onclick = (): Promise<void> =>
      call('approveFacts', { ids: [id], revoke })
        .then(() => reload(id))
        .catch(toastFailure)
    return h(
      'button',
      { class: 'link', 'data-key': approved || !revoke ? 'approve' : 'withhold', onclick },
      label,
    )
  }
  const whose = paths.length > 0 ? 'those who have its paths' : 'a team that has the whole repo'
  return h(
    'div',
    { class: 'grow' },
    h(
      'div',
      { class: 'actions' },
      approved ? `Approved for ${whose}` : withheld ? 'Kept from all of them' : 'Not approved',
      change(approved ? 'Take back' : 'Approve', approved),
      !approved && sharedWith && change('Keep from them', true),
    ),
    h('small', {}, readersLine(fact)),
  )
}

/** Returns who gets a fact today, in a sentence. */
export function readersLine({ approved, sharedWith }: Version): string {
  if (!sharedWith) return 'No share shows it now.'
  return `Shared with ${sharedWith.join(', ')}${approved ? '' : ' all the same, by a share of all facts'}.`
}
