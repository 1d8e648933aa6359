import type { ShareResult } from '../../../src/actions/sharing/share'
import { errorCode, KnosError, messageOf } from '../../../src/errors'
import { counted, grouped } from '../../../src/text/phrases'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button, form } from '../../parts/controls'
import { openDialog } from '../../parts/dialog'
import { load, none, prose, warning } from '../../parts/states'
import { termChanges } from './changes'
import { exposure } from './preview'
import { copyable, showSending } from './sending'
import { type ShareStart, shareForm } from './share-form'
import { folderName } from './standing'

const TYPING_MS = 300

/** Asks for a share's terms. It can be sent only while the preview on show is the one for those terms. */
export function shareDialog(from: ShareStart, onChange: () => void): void {
  const { fields, first, asked, follow, suggest } = shareForm(from)
  const preview = h('div', { class: 'stack', 'aria-live': 'polite' })
  const send = h('button', { class: 'button primary', disabled: true }, 'Share')
  let typing: number | undefined

  function showPreview(): void {
    const terms = asked()
    const { reader, folders } = terms
    // Where it goes decides what it costs. Should this fail, so will the share, with the reason.
    const named = call('networkName', { reader }).then(
      (name) => fill(send, `Share on ${name}`),
      () => {},
    )
    if (!folders[0]) {
      load(preview, named, () =>
        none('Name a folder to see what it would expose. Nothing is sent until you press Share.'),
      )
      return
    }
    const notices: string[] = []
    const onNotice = (text: string): unknown => notices.push(text)
    const work = named.then(() => call('previewShare', terms, { onNotice })).catch(inWordsOfTheForm)
    load(preview, work, (result) => {
      send.disabled = JSON.stringify(terms) !== JSON.stringify(asked())
      if (!send.disabled) follow(result)
      return [
        notices.map((text) => warning(prose(text))),
        result.grants[0]?.isTeam && warning('An admin of the team can admit anyone to all of this.'),
        termChanges('What would change', result.changes),
        exposure(result),
      ]
    })
  }

  openDialog(from.isChange ? 'Change the terms' : 'Share a folder', (close) => {
    const share = (): Promise<void> =>
      showSending(body, {
        start: 'Checking the folder and the teammate',
        send: (watcher) => call('share', asked(), watcher).finally(onChange),
        describe: (shared) => ({
          headline: `Shared ${shared.folders.map(({ path }) => folderName(path)).join(', ')} with ${shared.readerName ? `${shared.readerName} (${shared.reader})` : shared.reader}.`,
          more: [termChanges('What changed', shared.changes), whatNext(shared)],
        }),
        close,
      })
    const body = form(
      'stack',
      share,
      fields,
      preview,
      h('div', { class: 'actions' }, button('Cancel', close), send),
    )
    body.addEventListener('input', () => {
      send.disabled = true
      clearTimeout(typing)
      typing = window.setTimeout(showPreview, TYPING_MS)
    })
    return body
  })
  call('knownTeams', {}).then(
    ({ teams }) => suggest(teams.map(({ team }) => team)),
    () => {},
  )
  showPreview()
  first.focus()
}

function inWordsOfTheForm(error: unknown): never {
  if (errorCode(error) !== 'bad_duration') throw error
  throw new KnosError('bad_duration', messageOf(error), {
    hint: 'Choose how long it is to last now, under “For”.',
  })
}

function whatNext({ join, members, synced, readerName }: ShareResult): Child {
  if (!members) return [h('p', {}, prose('Keep `knos serve` running, and send them this:')), copyable(join)]
  return h(
    'p',
    {},
    `In ${readerName} now: ${members.map(({ name, address }) => name ?? address).join(', ')}. `,
    synced && `Sent ${counted(synced.sent, 'item')} to its hub, and took back ${grouped(synced.removed)}.`,
  )
}
