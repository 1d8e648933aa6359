import { FACT_KINDS } from '../../../src/facts/kinds'
import type { Fact } from '../../../src/facts/record'
import { counted } from '../../../src/text/phrases'
import { call } from '../../api'
import { fill, h } from '../../dom'
import { button, checkbox, field, form, select } from '../../parts/controls'
import { openDialog } from '../../parts/dialog'
import { problem } from '../../parts/states'
import { toast } from '../../parts/toast'

/** Asks for a new fact, or with `from.id`, for the one that replaces it. */
export function factDialog(from: Partial<Fact>, onWritten: (id: string) => Promise<void>): void {
  const area = (lines: readonly string[] = [], placeholder: string = ''): HTMLTextAreaElement =>
    h('textarea', { class: 'mono', rows: 2, value: lines.join('\n'), placeholder, spellcheck: false })
  const linesOf = ({ value }: HTMLTextAreaElement): string[] =>
    value
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean)

  const text = h('textarea', {
    rows: 3,
    required: true,
    value: from.text ?? '',
    placeholder: 'Jobs live in Postgres, so one backup covers them.',
  })
  const kind = select(Object.fromEntries(FACT_KINDS.map((name) => [name, name])), from.kind ?? 'fact')
  const about = h('input', { value: from.about ?? '', placeholder: 'A topic or a path' })
  const key = h('input', { value: from.key ?? '', placeholder: 'Optional' })
  const paths = area(from.paths, 'src/queue')
  const evidence = area(
    from.evidence?.map(({ ref }) => ref),
    'src/queue/jobs.ts:10-20',
  )
  const personal = h('input', {
    type: 'checkbox',
    checked: from.personal ?? false,
    disabled: Boolean(from.id),
  })
  const failure = h('div')
  const save = h('button', { class: 'button primary' }, 'Save')

  async function write(close: () => void): Promise<void> {
    const { id, superseded, conflictsWith } = await call('remember', {
      fact: text.value,
      kind: kind.value,
      about: about.value,
      key: key.value,
      paths: linesOf(paths),
      evidence: linesOf(evidence),
      supersedes: from.id,
      personal: personal.checked,
    })
    close()
    const replaced = superseded.length > 0 ? ` It replaces ${counted(superseded.length, 'fact')}.` : ''
    const saved =
      id === from.id
        ? 'Confirmed. Its words and paths are the same, so only the kind and new evidence were taken.'
        : 'Saved.'
    toast(`${saved}${replaced}${conflictsWith.length > 0 ? ' It may conflict with another.' : ''}`)
    await onWritten(id)
  }

  openDialog(from.id ? 'Correct the fact' : 'Add a fact', (close) =>
    form(
      'stack',
      () => write(close).catch((error) => fill(failure, problem(error))),
      field('Fact', text, from.id && 'The old wording stays in the timeline.'),
      h('div', { class: 'fields' }, field('Kind', kind), field('About', about), field('Key', key)),
      h(
        'div',
        { class: 'fields' },
        field('Paths', paths, 'One a line. They decide who may see it.'),
        field('Evidence', evidence, 'One a line: code, a commit or a URL.'),
      ),
      checkbox('Personal: follows you into every repo, and is never shared', personal),
      failure,
      h('div', { class: 'actions' }, button('Cancel', close), save),
    ),
  )
  text.onkeydown = (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) save.click()
  }
  text.focus()
}
