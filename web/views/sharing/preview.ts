import type { SharePreview } from '../../../src/actions/sharing/preview-share'
import { countedKind } from '../../../src/text/kind-counts'
import { grouped } from '../../../src/text/phrases'
import { type Child, h } from '../../dom'
import { icon } from '../../parts/icon'
import { figures, section } from '../../parts/layout'

/** Returns what a share would show, and what would stay home and why. */
export function exposure({ visible, hidden, files }: SharePreview): Child {
  const stays = hidden.map(({ kind, count, reason }) =>
    h(
      'li',
      {},
      icon('lock'),
      h('span', {}, h('b', {}, countedKind(count, kind)), ` kept back: ${withoutFlags(reason)}`),
    ),
  )
  return section(
    'What they would see',
    undefined,
    figures([
      ['Files', visible.file],
      ['Commits', visible.commit],
      ['Facts', visible.fact],
      ['Session turns', visible.session],
    ]),
    h('ul', { class: 'kept' }, stays),
    files.length > 0 &&
      h(
        'details',
        {},
        h('summary', {}, files.length === 1 ? 'The file' : `All ${grouped(files.length)} files`),
        h('pre', { class: 'mono', tabIndex: 0 }, files.join('\n')),
      ),
  )
}

/** The reasons are worded for the command line. Here the same choices are fields of the form. */
function withoutFlags(reason: string): string {
  return reason.replace(/ \(see --\w+\)/, '').replace('with --sessions', 'if you tick the box')
}
