import type { SharePreview } from '../../../src/actions/sharing/preview-share'
import type { Input } from '../../api'
import { type Child, fill, h } from '../../dom'
import { checkbox, field, select } from '../../parts/controls'
import { moment } from './standing'

export const COMMIT_CHOICES = {
  related: 'Folder and tests',
  strict: 'Folder alone',
  touching: 'Any that touch it',
}
export const FACT_CHOICES = { approved: 'Approved only', all: "Agents' too" }
export const DURATIONS = { '1h': 'An hour', '1d': 'A day', '7d': 'A week', '30d': '30 days', '1y': 'A year' }

/** With `isChange`, the folder and the reader are those of a share that stands, and are fixed. */
export type ShareStart = { path?: string; reader?: string; isChange?: boolean }

export type ShareForm = {
  fields: Child
  /** The control to start in. */
  first: HTMLElement
  /** Returns only the terms that the person set. The action keeps the others, or gives them their defaults. */
  asked: () => Input<'share'>
  /** Shows, in each control that the person has not set, the term that the share would have. */
  follow: (preview: SharePreview) => void
  /** Offers these as the teammate. */
  suggest: (names: readonly string[]) => void
}

export function textInput(value: string, placeholder: string, required: boolean = false): HTMLInputElement {
  return h('input', { value, placeholder, required, spellcheck: false, autocomplete: 'off' })
}

/** Returns the fields of a share. */
export function shareForm(from: ShareStart): ShareForm {
  const folder = textInput(from.path ?? '', 'src/api, or . for all', true)
  const reader = textInput(from.reader ?? '', 'A team, 0x…, a Basename, an ENS name or a nickname', true)
  const [nickname, branch] = [textInput('', 'Optional'), textInput('', 'The default')]
  const duration = select({ '': 'Choose a time', ...DURATIONS, never: 'Until I unshare' })
  const [commits, facts] = [select(COMMIT_CHOICES), select(FACT_CHOICES)]
  const [sessions, isPublic] = [h('input', { type: 'checkbox' }), h('input', { type: 'checkbox' })]
  const names = h('datalist', { id: 'readers' })
  reader.setAttribute('list', names.id)
  for (const input of [folder, reader]) input.readOnly = from.isChange ?? false
  const present = duration.item(0) as HTMLOptionElement
  const touched = new Set<HTMLElement>()
  for (const control of [duration, commits, facts, sessions])
    control.addEventListener('input', () => touched.add(control))
  const chosen = (control: HTMLSelectElement): string | undefined =>
    (touched.has(control) && control.value) || undefined

  function showPresent(before: SharePreview['replaces'][number] | undefined): void {
    const end = before?.expiresAt
    present.hidden = !end
    if (end) fill(present, `Until ${moment(end)}`)
    if (!chosen(duration)) duration.value = end ? '' : 'never'
  }
  if (!from.reader) showPresent(undefined)

  return {
    first: from.path ? (from.reader ? duration : reader) : folder,
    fields: [
      h('div', { class: 'fields' }, field('Folder', folder), field('Branch', branch)),
      field('Teammate', reader),
      names,
      h('div', { class: 'fields' }, field('Nickname', nickname), field('For', duration)),
      h('div', { class: 'fields' }, field('Commits', commits), field('Facts', facts)),
      checkbox('Also session turns, and facts that you have not approved', sessions),
      checkbox("Write the folder's name on the chain, where anyone can read it", isPublic),
    ],
    asked: () => ({
      folders: [folder.value.trim()],
      reader: reader.value.trim(),
      keepTerms: true,
      name: nickname.value.trim() || undefined,
      branch: branch.value.trim() || undefined,
      duration: chosen(duration),
      commits: chosen(commits),
      facts: sessions.checked ? undefined : chosen(facts),
      sessions: touched.has(sessions) ? sessions.checked : undefined,
      public: isPublic.checked,
    }),
    follow({ grants: [grant], replaces: [before] }): void {
      if (!grant) return
      showPresent(before)
      branch.placeholder = grant.branch
      commits.value = grant.commits
      sessions.checked = grant.sessions
      facts.value = grant.sessions ? 'all' : (grant.facts ?? 'approved')
      facts.disabled = grant.sessions
      if (grant.sessions) touched.delete(facts)
    },
    suggest: (all) =>
      void fill(
        names,
        all.map((value) => h('option', { value })),
      ),
  }
}
