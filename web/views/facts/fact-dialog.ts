import type { Version } from '../../../src/actions/facts/fact-timeline'
import { FACT_KINDS } from '../../../src/facts/kinds'
import { describeMove, keptPathNote } from '../../../src/text/fact-notes'
import { counted } from '../../../src/text/phrases'
import { call, type Input } from '../../api'
import { fill, h } from '../../dom'
import { button, checkbox, field, form, select } from '../../parts/controls'
import { openDialog } from '../../parts/dialog'
import { problem, warning } from '../../parts/states'
import { toast } from '../../parts/toast'
import type { Reload } from './listed'

/** What the fields start with. With an `id`, that fact is being corrected; with a `team` too, it is a teammate's. */
export type Start = Partial<Version> & { team?: string }

type Saved = { id: string; said: string[] }

/** Asks for a new fact, or for the one that takes another's place. */
export function factDialog(from: Start, onWritten: Reload): void {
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
  const personal = h('input', { type: 'checkbox' })
  const failure = h('div')
  const save = h('button', { class: 'button primary' }, 'Save')

  async function write(close: () => void): Promise<void> {
    if (save.ariaDisabled) return
    save.ariaDisabled = 'true'
    const fields = {
      fact: text.value,
      kind: kind.value,
      about: about.value,
      key: key.value,
      paths: linesOf(paths),
      evidence: linesOf(evidence),
    }
    const saving =
      from.id && !from.team
        ? correct({ ...fields, id: from.id })
        : add({ ...fields, supersedes: from.id, personal: personal.checked })
    const { id, said } = await saving.finally(() => {
      save.ariaDisabled = null
    })
    close()
    toast(said.join(' '))
    await onWritten(id)
  }

  const help = from.team
    ? `Only its author can retire it. Yours goes ahead of it for those in ${from.team} who see both.`
    : from.id && 'The old wording stays in the timeline.'
  openDialog(from.id ? 'Correct the fact' : 'Add a fact', (close) =>
    form(
      'stack',
      () => write(close).catch((error) => fill(failure, problem(error))),
      field('Fact', text, help),
      h('div', { class: 'fields' }, field('Kind', kind), field('About', about), field('Key', key)),
      h(
        'div',
        { class: 'fields' },
        field('Paths', paths, 'One a line. They decide who may see it.'),
        field('Evidence', evidence, 'One a line: code, a commit or a URL.'),
      ),
      from.moves &&
        warning(
          h('b', {}, 'Saving takes the evidence as it is now'),
          from.moves.map((move) => h('p', {}, describeMove(move))),
        ),
      !from.id && checkbox('Personal: follows you into every repo, and is never shared', personal),
      failure,
      h('div', { class: 'actions' }, button('Cancel', close), save),
    ),
  )
  text.onkeydown = (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) save.click()
  }
  text.focus()
}

async function add(input: Input<'remember'>): Promise<Saved> {
  const { id, superseded, conflictsWith, disputes = [] } = await call('remember', input)
  const disputed = disputes.length > 0 ? [`It corrects ${counted(disputes.length, "teammate's fact")}.`] : []
  return { id, said: ['Saved.', ...disputed, ...effects(superseded, conflictsWith)] }
}

async function correct(input: Input<'correctFact'>): Promise<Saved> {
  const { id, status, superseded, conflictsWith, moves, keptPaths } = await call('correctFact', input)
  const others = superseded.filter((old) => old !== input.id)
  const notes = [
    ...moves.map(describeMove),
    ...keptPaths.map(keptPathNote),
    ...effects(others, conflictsWith),
  ]
  return { id, said: [status === 'confirmed' ? 'Confirmed.' : 'Corrected.', ...notes] }
}

function effects(superseded: readonly string[], conflictsWith: readonly string[]): string[] {
  return [
    ...(superseded.length > 0 ? [`It replaces ${counted(superseded.length, 'fact')}.`] : []),
    ...(conflictsWith.length > 0 ? ['It may conflict with another.'] : []),
  ]
}
