import type { SessionSummary } from '../../../src/brief/session-summary'
import type { Answer } from '../../../src/reply'
import { call } from '../../api'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { icon } from '../../parts/icon'
import { badge, type Tone } from '../../parts/layout'
import { pathLinks } from '../../parts/paths'
import { time } from '../../parts/time'
import { unmarked } from '../facts/parts'
import { fullText } from '../search/passage'
import type { Entry } from './entry'

const TONES: Record<SessionSummary['outcome'], Tone> = {
  failing: 'danger',
  unfinished: 'warn',
  interrupted: 'warn',
  answered: 'plain',
}

/** Returns a past session, which opens to its turns. */
export function sessionEntry(session: SessionSummary): Entry {
  const { id, ref, request, outcome, detail } = session
  const ending = outcome === 'answered' ? undefined : detail
  return {
    id,
    row: [
      h('span', { class: 'excerpt' }, request || detail),
      ending && ending !== request && h('small', { class: 'excerpt' }, ending),
      sessionLine(session),
    ],
    async detail(): Promise<Child> {
      const { answers, next } = await call('show', { ref: id })
      const paths = [...new Set(answers.flatMap((turn) => turn.paths))]
      return [
        h('header', { class: 'detail-head' }, sessionLine(session), pathLinks(paths)),
        h('div', { class: 'turns' }, turns(answers, next)),
        h('footer', { class: 'actions' }, h('code', { class: 'id' }, ref)),
      ]
    },
  }
}

function sessionLine({ host, branch, outcome, at }: SessionSummary): HTMLElement {
  return h(
    'span',
    { class: 'citation kind-session' },
    icon('session'),
    h('b', {}, host),
    h('span', { class: 'by' }, branch),
    badge(outcome, TONES[outcome]),
    time(at),
  )
}

function turns(answers: readonly Answer[], next: string | undefined): HTMLElement[] {
  const said = answers.map((turn) => {
    const { author = '', at } = turn.source
    return h(
      'article',
      { 'data-author': author, tabIndex: -1 },
      h('header', {}, h('b', {}, author), time(at)),
      fullText(turn, unmarked),
    )
  })
  if (!next) return said
  const readOn = button('Read on', async () => {
    const reply = await call('show', { ref: next })
    const more = turns(reply.answers, reply.next)
    readOn.replaceWith(...more)
    more[0]?.focus()
  })
  return [...said, readOn]
}
