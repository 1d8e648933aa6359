import type { Hidden } from '../../../src/actions/privacy/list-hidden'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button } from '../../parts/controls'
import { openDialog } from '../../parts/dialog'
import { icon } from '../../parts/icon'
import { count, rows, section } from '../../parts/layout'
import { load, none, prose, warning } from '../../parts/states'
import { linkTo } from '../../route'

const FIRST_SHOWN = 20

/** Returns the place of a passage: a file's path and line, or a kind and a short id. */
export function placeOf({ kind, ref }: { kind?: string; ref?: string }): string {
  if (ref === undefined) return 'Changed or gone'
  return kind === 'file' ? ref : `${kind} ${ref.slice(0, 8)}`
}

/** Lists what agents and teammates cannot see. A false alarm can be cleared, once its text has been shown. */
export function hiddenDialog(onChange: () => void): void {
  const body = h('div', { class: 'stack', tabIndex: -1 })

  function list(above?: Child): Promise<void> {
    body.focus()
    return load(body, call('listHidden', {}), ({ hidden }) => {
      const byRule = hidden.filter(({ clearable }) => !clearable)
      // A file is hidden whole, so its first passage stands for it.
      const files = new Map<string, Hidden>()
      for (const passage of byRule.filter(({ kind }) => kind === 'file').reverse())
        files.set(passage.ref.replace(/:\d+$/, ''), passage)
      return [
        above,
        hidden.length === 0 && none('Nothing is hidden. Add a rule to hide a path.'),
        // Each has a list of its own, as one private file may bring hundreds of commits with it.
        group(
          'For what their text holds',
          hidden.filter(({ clearable }) => clearable),
          row,
        ),
        group('Files', [...files].map(([ref, passage]) => ({ ...passage, ref })).reverse(), row),
        group(
          'Commits, facts and session turns',
          byRule.filter(({ kind }) => kind !== 'file'),
          row,
        ),
      ]
    })
  }

  function row(passage: Hidden): Child {
    const { id, reason, clearable } = passage
    const link = h('a', { class: 'mono', href: linkTo('search', { id }) }, placeOf(passage))
    return [
      h('div', { class: 'grow' }, link, h('small', {}, reason)),
      clearable && button('Not a secret…', () => review(passage)),
    ]
  }

  async function review(passage: Hidden): Promise<void> {
    const [{ answers }, { shares, sales }] = await Promise.all([
      call('show', { ref: passage.id }),
      call('status', {}),
    ])
    const [answer] = answers
    if (!answer) return list(warning('That text has changed or gone.'))
    const readers = new Set(shares.map(({ reader, readerName }) => readerName ?? reader))
    if (sales.length > 0) readers.add('buyers')
    const keep = button('Keep it hidden', () => list())
    fill(
      body,
      h('p', {}, h('b', { class: 'mono' }, placeOf(passage)), ` ${passage.reason}:`),
      h('pre', { class: 'mono quoted', tabIndex: 0 }, answer.text),
      warning(
        'Your agents will see this text, and so will anyone whose share covers it. ',
        readers.size > 0 && h('b', {}, `Some of this repo is shared with ${[...readers].join(', ')}. `),
        'You can hide it again, but not from someone who has read it.',
      ),
      h(
        'div',
        { class: 'actions' },
        keep,
        button('It is no secret: show it', () => decide('allowPrivate', passage), { class: 'primary' }),
      ),
    )
    keep.focus()
  }

  /** The way back is in the dialog, because a toast cannot be reached behind it. */
  async function decide(name: 'allowPrivate' | 'disallowPrivate', passage: Hidden): Promise<void> {
    const notices: Child[] = []
    const { allowed } = await call(
      name,
      { id: passage.id },
      { onNotice: (text) => notices.push(warning(prose(text))) },
    )
    onChange()
    const said = h(
      'div',
      { class: 'grow' },
      `${placeOf(passage)} is ${allowed ? 'no longer hidden' : 'hidden again'}.`,
    )
    const undo = allowed && button('Undo', () => decide('disallowPrivate', passage))
    await list([h('div', { class: 'note good', role: 'status' }, icon('check'), said, undo), notices])
  }

  openDialog('Hidden from agents and teammates', () => body)
  list()
}

function group(title: string, passages: readonly Hidden[], row: (passage: Hidden) => Child): Child {
  const list = h('div', { class: 'stack', tabIndex: -1 })
  const showAll = (): void => fill(list, rows(passages, row, undefined)).focus({ preventScroll: true })
  fill(
    list,
    rows(passages.slice(0, FIRST_SHOWN), row, undefined),
    passages.length > FIRST_SHOWN && button('Show all', showAll),
  )
  return passages.length > 0 && section(title, count(passages.length), list)
}
