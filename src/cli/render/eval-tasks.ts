import type { EvalTasksResult } from '../../actions/eval/eval-tasks'
import type { TasksPreview } from '../../actions/eval/preview-tasks'
import { addUsage, NOTHING_SPENT } from '../../distill/spent'
import type { TaskRun } from '../../eval/tasks/run-tasks'
import type { Comparison, Spread, Summary } from '../../eval/tasks/summary'
import { counted, grouped } from '../../text/phrases'
import type { Style } from '../terminal'
import { ignoring, percent } from './eval'
import { blocks, indent, lines, section, table } from './layout'

const inDollars = (amount: number): string => `$${amount.toFixed(2)}`

export function renderTasksPreview(preview: TasksPreview, style: Style): string {
  const { agent, program, model, tasks, agentRuns, timeout, dollarsEach } = preview
  const described = tasks.map(({ name, commit, asOf, facts, turns, setup, allow, check }) => {
    const memory = `commits and files, ${counted(facts, 'fact')} and ${counted(turns, 'turn')}, up to ${asOf}`
    const rows = Object.entries({ memory, setup, allow: allow.join(', '), check }).flatMap(
      ([field, value]) => (value ? [[style.dim(field), value]] : []),
    )
    return `${name}, from ${commit.slice(0, 8)}\n${indent(table(rows))}`
  })
  return blocks(
    section('Tasks', lines(...described), style),
    lines(
      `This would start ${agent} (${program}${model ? `, ${model}` : ''}) ${agentRuns} times under your login, half of them with memory.`,
      dollarsEach === undefined
        ? `A run is ended after ${timeout}. ${agent} has no limit on cost, so only that bounds what it spends.`
        : `A run is ended after ${timeout}, or once it has cost ${inDollars(dollarsEach)}: up to about ${inDollars(dollarsEach * agentRuns)} in all, at list prices.`,
      'Each run has a new clone. Setups and checks run there with your rights, so read them first.',
      tasks.every(({ facts, turns }) => facts + turns === 0) &&
        style.yellow(
          'The memory has no fact or turn from before these commits. `knos point` reads agent histories.',
        ),
      ignoring(preview.ignoredFields, style),
      'Nothing was run. To go ahead, add --yes.',
    ),
  )
}

export function describeRun({ task, withMemory, passed, turns, note }: TaskRun): string {
  const outcome = `${passed ? 'passed' : 'failed'}${turns === undefined ? '' : ` in ${counted(turns, 'turn')}`}`
  return `${task}, ${withMemory ? 'with' : 'without'} memory: ${outcome}${note ? ` (${note})` : ''}`
}

export function renderTasks(result: EvalTasksResult, style: Style): string {
  const { agent, without, withMemory, tasks, runs } = result
  const row = (name: string, cell: (summary: Summary) => string, of: Comparison = result): string[] => [
    name,
    cell(of.without),
    cell(of.withMemory),
  ]
  const heading = ['', 'without memory', 'with memory']
  const passes = ({ passed, runs }: Summary): string => `${passed} of ${runs}`
  const whole = (value: number): string => grouped(Math.round(value))
  const overall = [
    row('Passed', passes),
    row('Pass rate, 95% interval', ({ passRate }) => `${percent(passRate.low)} to ${percent(passRate.high)}`),
    row('Turns', ({ turns }) => spread(turns, (value) => String(Number(value.toFixed(1))))),
    row('Tokens', ({ tokens }) => spread(tokens, whole)),
    ...((without.dollars ?? withMemory.dollars)
      ? [row('Cost', ({ dollars }) => spread(dollars, inDollars))]
      : []),
  ]
  const brief = (summary: Summary): string =>
    [passes(summary), summary.tokens && `${whole(summary.tokens.mean)} tokens`].filter(Boolean).join(', ')
  const spent = runs.flatMap(({ usage }) => usage ?? []).reduce(addUsage, NOTHING_SPENT)
  const unreported = runs.filter(({ usage }) => !usage).length
  const isClear =
    withMemory.passRate.low > without.passRate.high || without.passRate.low > withMemory.passRate.high
  return blocks(
    section(
      `${agent}, for each run: mean ± standard deviation (least to most)`,
      table([heading, ...overall]),
      style,
    ),
    tasks.length > 1 &&
      section('By task', table([heading, ...tasks.map((task) => row(task.name, brief, task))]), style),
    lines(
      !isClear &&
        'The intervals overlap, so a difference in passes may be chance. More tasks would narrow them.',
      `It spent ${counted(spent.inputTokens + spent.outputTokens, 'token')}${spent.dollars ? `, ${inDollars(spent.dollars)} at list prices` : ''}.`,
      unreported > 0 &&
        `That leaves out ${counted(unreported, 'run')} that had to be ended, and so reported nothing.`,
      ignoring(result.ignoredFields, style),
    ),
  )
}

function spread(values: Spread | undefined, show: (value: number) => string): string {
  if (!values) return 'unknown'
  const { mean, deviation, least, most } = values
  return deviation === undefined
    ? show(mean)
    : `${show(mean)} ± ${show(deviation)} (${show(least)} to ${show(most)})`
}
