import type { DistillResult } from '../../actions/distill/distill'
import { distill } from '../../actions/distill/distill'
import { distillUnattended } from '../../actions/distill/distill-unattended'
import type { DistillPreview } from '../../actions/distill/preview-distill'
import { previewDistill } from '../../actions/distill/preview-distill'
import { setAutoDistill } from '../../actions/distill/set-auto-distill'
import type { UndoDistillResult } from '../../actions/distill/undo-distill'
import { undoDistill } from '../../actions/distill/undo-distill'
import type { TypedSettings } from '../../distill/settings'
import { describeSpent } from '../../distill/spent'
import { counted, grouped } from '../../text/phrases'
import { type Body, outcome } from '../command'
import { blocks, lines, section, table } from '../render/layout'
import type { Style } from '../terminal'
import { untilStopped } from '../until-stopped'

type Options = TypedSettings & { dryRun?: boolean; undo?: boolean; auto?: 'on' | 'off'; unattended?: boolean }

export const body: Body<Options> = async ({ context, options, terminal }) => {
  if (options.undo) return outcome(await undoDistill(context), renderUndo)
  if (options.dryRun) return outcome(await previewDistill(context, options), renderPreview)
  if (options.auto)
    return outcome(await setAutoDistill(context, { ...options, on: options.auto === 'on' }), (result) =>
      result.auto === 'on'
        ? `After each session in this repo, its turns will go to ${result.agent}, under your login and at your cost.`
        : 'Sessions in this repo will be distilled only when you ask.',
    )

  // The client is in a process group of its own, so Ctrl-C does not reach it.
  const stopped = new AbortController()
  untilStopped().then(() => stopped.abort())
  const { signal } = stopped
  if (options.unattended) return void (await distillUnattended(context, signal))
  const onCall = (done: number, total: number): void =>
    terminal.step(`Distilling: call ${done + 1} of ${total}`)
  return outcome(await distill(context, { ...options, signal, onCall }), renderRun)
}

const NOTHING_NEW =
  'No turn is left to send. --since goes further back, and `knos point` reads agent histories.'

function renderRun(result: DistillResult, style: Style): string {
  const { agent, turns, left, facts, known, rejected, suggestions, spent } = result
  if (turns + facts.length + suggestions === 0) return NOTHING_NEW
  return blocks(
    section('New facts', table(facts.map(({ id, kind, text }) => [style.dim(id), kind, text])), style),
    section(
      'Rejected',
      lines(...rejected.map(({ text, reason }) => `${text} ${style.dim(`(${reason})`)}`)),
      style,
    ),
    lines(
      `Sent ${counted(turns, 'turn')} to ${agent}, and wrote ${counted(facts.length, 'fact')}${known > 0 ? `; ${grouped(known)} already known` : ''}.`,
      `It spent ${describeSpent(spent)}.`,
      suggestions > 0 && `\`knos facts suggest\` has ${counted(suggestions, 'new suggestion')} for you.`,
      left > 0 && `Run it again for the other ${counted(left, 'turn')}.`,
      facts.length + suggestions > 0 && style.dim('To take it back: knos distill --undo'),
    ),
  )
}

function renderPreview(
  { agent, sessions, calls, characters, left, auto, lastRun }: DistillPreview,
  style: Style,
): string {
  const rows = sessions.map(({ firstTurn, at, host, turns }) => [
    style.dim(firstTurn),
    at.slice(0, 10),
    host,
    counted(turns, 'turn'),
  ])
  return blocks(
    section('Sessions', table(rows), style),
    lines(
      calls === 0
        ? NOTHING_NEW
        : `Would send ${agent} about ${counted(characters, 'character')} of turns, and the facts near them, in ${counted(calls, 'call')}.`,
      left > 0 && `Another ${counted(left, 'turn')} would wait for a later run.`,
      lastRun &&
        `The last run, at ${lastRun.at}, is ${lastRun.status}${lastRun.error ? ` (${lastRun.error})` : ''}. It spent ${describeSpent(lastRun.spent)}.`,
      auto === 'on' && 'A run follows each session.',
      auto === 'paused' &&
        style.yellow(
          'Runs after sessions have paused, because they kept failing. Run `knos distill` to see why.',
        ),
    ),
  )
}

function renderUndo({ at, removed, kept, withdrawn }: UndoDistillResult): string {
  return lines(
    `Took back the run of ${at}: ${counted(removed.length, 'fact')} and ${counted(withdrawn, 'suggestion')}.`,
    kept.length > 0 && `Kept what you have since approved or chosen: ${kept.join(', ')}.`,
  )
}
