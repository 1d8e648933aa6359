import { type Child, h } from '../../dom'
import { icon } from '../../parts/icon'
import { grantDialog } from './grant-dialog'
import { shareDialog } from './share-dialog'
import { folderName, isLive, readerOf, type Standing, stateOf, whileLasting } from './standing'

/** Returns folders against teammates. Each cell leads to its grant, or to making one. */
export function matrix(standings: readonly Standing[], onChange: () => void): HTMLElement {
  const folders = [...new Set(standings.map(({ path }) => path))].sort()
  const readers = new Map(standings.map((standing) => [standing.reader, standing]))

  function cell(path: string, reader: string): Child {
    const theirs = standings.filter((standing) => standing.reader === reader)
    const own = theirs.filter((standing) => standing.path === path)
    const parent = theirs.find(
      (other) => isLive(other) && (other.path === '.' || path.startsWith(`${other.path}/`)),
    )
    const through =
      parent &&
      !own.some(isLive) &&
      whileLasting(parent.expiresAt, h('small', {}, `reads it through ${folderName(parent.path)}`))
    const what = `${folderName(path)} with ${readers.get(reader)?.readerName ?? reader}`
    const key = { class: 'cell', 'data-key': `${path}:${reader}` }
    if (own.length === 0) {
      const onclick = (): void => shareDialog({ path, reader }, onChange)
      return h(
        'button',
        { ...key, onclick, title: `Share ${what}` },
        through || [icon('plus'), h('span', { class: 'unseen' }, `Share ${what}`)],
      )
    }
    return own.map((standing) =>
      h(
        'button',
        { ...key, onclick: () => grantDialog(standing, onChange), title: `The share of ${what}` },
        stateOf(standing),
        through,
      ),
    )
  }

  const heads = [...readers.values()].map((standing) => h('th', { scope: 'col' }, readerOf(standing)))
  const lines = folders.map((path) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, h('span', {}, icon('folder'), folderName(path))),
      [...readers.keys()].map((reader) => h('td', {}, cell(path, reader))),
    ),
  )
  const head = h('thead', {}, h('tr', {}, h('th', { scope: 'col' }, h('small', {}, 'Folder')), heads))
  return h('div', { class: 'card matrix' }, h('table', {}, head, h('tbody', {}, lines)))
}
