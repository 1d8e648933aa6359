import type { ShareStatus } from '../../../src/sharing/sharing-status'
import { call, type Input } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button, checkbox, field, form, select } from '../../parts/controls'
import { openDialog } from '../../parts/dialog'
import { load, none, prose } from '../../parts/states'
import { exposure } from './preview'
import { showSending } from './sending'
import { folderName } from './standing'

export const COMMIT_CHOICES = {
  related: 'Folder and tests',
  strict: 'Folder alone',
  touching: 'Any that touch it',
}
const DURATIONS = {
  '1h': 'An hour',
  '1d': 'A day',
  '7d': 'A week',
  '30d': '30 days',
  '1y': 'A year',
  never: 'Until I unshare',
}
const TYPING_MS = 300

/** Asks for a share's terms. It can be sent only while the preview on show is the one for those terms. */
export function shareDialog(from: Partial<ShareStatus>, onChange: () => void): void {
  const text = (value: string = '', placeholder: string = ''): HTMLInputElement =>
    h('input', { value, placeholder, spellcheck: false, autocomplete: 'off' })
  const folder = Object.assign(text(from.path, 'src/api, or . for all'), { required: true })
  const reader = Object.assign(text(from.reader, '0x…, a Basename, an ENS name or a nickname'), {
    required: true,
  })
  const [nickname, branch] = [text('', 'Optional'), text(from.branch, 'The default')]
  const duration = select(DURATIONS, from.expiresAt ? '7d' : 'never')
  const commits = select(COMMIT_CHOICES, from.commits)
  const sessions = h('input', { type: 'checkbox', checked: from.sessions ?? false })
  const isPublic = h('input', { type: 'checkbox' })
  const preview = h('div', { 'aria-live': 'polite' })
  const send = h('button', { class: 'button primary', disabled: true }, 'Share')
  let previewed: string | undefined
  let typing: number | undefined

  const scope = (): Input<'previewShare'> => ({
    folders: [folder.value.trim()],
    commits: commits.value,
    sessions: sessions.checked,
    branch: branch.value.trim() || undefined,
  })

  function showPreview(): void {
    const asked = scope()
    if (!asked.folders[0]) {
      load(preview, Promise.resolve(), () =>
        none('Name a folder to see what it would expose. Nothing is sent until you press Share.'),
      )
      return
    }
    load(preview, call('previewShare', asked), (result) => {
      send.disabled = JSON.stringify(asked) !== JSON.stringify(scope())
      if (!send.disabled) previewed = result.grants[0]?.branch
      return exposure(result)
    })
  }

  for (const control of [folder, branch, commits, sessions])
    control.addEventListener('input', () => {
      send.disabled = true
      clearTimeout(typing)
      typing = window.setTimeout(showPreview, TYPING_MS)
    })

  openDialog('Share a folder', (close) => {
    const share = (): void => {
      const who = { reader: reader.value, name: nickname.value.trim() || undefined }
      // Left blank, the branch is the one in the preview, and not one that an earlier share had.
      const input = {
        ...scope(),
        branch: previewed,
        ...who,
        duration: duration.value,
        public: isPublic.checked,
      }
      showSending(body, {
        start: 'Checking the folder and the teammate',
        send: (watcher) => call('share', input, watcher).finally(onChange),
        describe: (shared) => ({
          headline: `Shared ${shared.folders.map(({ path }) => folderName(path)).join(', ')} with ${shared.readerName ? `${shared.readerName} (${shared.reader})` : shared.reader}.`,
          more: invitation(shared.join),
        }),
        close,
      })
    }
    const body = form('stack', share)
    return fill(
      body,
      h('div', { class: 'fields' }, field('Folder', folder), field('Branch', branch)),
      field('Teammate', reader),
      h(
        'div',
        { class: 'fields' },
        field('Nickname', nickname),
        field('For', duration),
        field('Commits', commits),
      ),
      checkbox('Also session turns, and facts that you have not approved', sessions),
      checkbox("Write the folder's name on the chain, where anyone can read it", isPublic),
      preview,
      h('div', { class: 'actions' }, button('Cancel', close), send),
    )
  })
  // Where it goes decides what it costs. Should this fail, so will the share, with the reason.
  call('networkName', {}).then(
    (name) => send.append(` on ${name}`),
    () => {},
  )
  showPreview()
  ;(from.path ? (from.reader ? duration : reader) : folder).focus()
}

function invitation(join: string): Child {
  const copy: HTMLElement = button('Copy', () =>
    navigator.clipboard.writeText(join).then(() => fill(copy, 'Copied')),
  )
  return [
    h('p', {}, prose('Keep `knos serve` running, and send them this:')),
    h('div', { class: 'card command' }, h('span', { class: 'mono' }, join), copy),
  ]
}
