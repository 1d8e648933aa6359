import type { Answer, Reply } from '../../../src/reply'
import { call } from '../../api'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { section } from '../../parts/layout'
import { pathLinks } from '../../parts/paths'
import { empty } from '../../parts/states'
import { toast } from '../../parts/toast'
import { linkTo } from '../../route'
import { citation, fullText, isCode, type Match } from './passage'

/** Returns one answer in full among its surroundings, or the lines of a file. */
export function answerDetail({ answers, next }: Reply, match: Match, onChange: () => void): Child {
  const [answer, ...rest] = answers
  if (!answer) return empty('search', 'No longer in memory', 'It was changed or archived. Search again.')
  const { id, source, paths, linked, before = [], after = [] } = answer

  // What follows a commit or a symbol is the rest of it; what follows a turn or a chunk is only near it.
  const isWhole = source.kind === 'commit' || source.kind === 'symbol'
  const part = (each: Answer): HTMLElement => {
    const className = each === answer || isWhole || rest.includes(each) ? 'found' : 'around'
    return h('div', { class: className }, source.kind === 'session' && citation(each), fullText(each, match))
  }
  const archive = async (): Promise<void> => {
    await call('forget', { id })
    toast('Archived. It is out of every answer.', () => call('restoreFact', { id }).then(onChange))
    onChange()
  }
  return [
    h(
      'header',
      { class: `detail-head ${isCode(answer) ? 'pinned' : ''}` },
      source.kind !== 'session' && citation(answer),
      pathLinks(paths),
    ),
    h(
      'div',
      { class: `passage ${isCode(answer) ? 'card' : ''} of-${source.kind}` },
      [...before, answer, ...after, ...rest].map(part),
    ),
    next && h('a', { href: linkTo('search', { id: next }) }, 'Read on'),
    linked &&
      section(
        linked.source.kind === 'commit' ? 'The commit that followed' : 'The session behind it',
        undefined,
        h('div', { class: 'card padded' }, citation(linked), fullText(linked, match)),
      ),
    h(
      'footer',
      { class: 'actions' },
      source.kind === 'fact' && h('a', { class: 'button', href: linkTo('facts', { id }) }, 'Open in Facts'),
      rest.length === 0 && [button('Archive', archive), h('code', { class: 'id' }, id)],
    ),
  ]
}
