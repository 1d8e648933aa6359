import { resolve } from 'node:path'
import { demo } from '../../demo/demo'
import type { DemoStep } from '../../demo/narrator'
import { printableData } from '../../text/printable'
import { type Body, outcome } from '../command'
import { indent, lines } from '../render/layout'
import type { Style } from '../terminal'
import { untilStopped } from '../until-stopped'

const SHOWN_LINES = 12

export const body: Body<{ json?: boolean }> = async ({ context, args: [dir = '.'], options, terminal }) => {
  // Not a spinner, which exits at Ctrl-C before the scratch homes can be removed.
  terminal.notice('Running in scratch homes, on the embedded chain.')
  const result = await demo(
    { ...context, cwd: resolve(context.cwd, dir) },
    {
      bin: resolve(process.argv[1] ?? ''),
      stopped: untilStopped(),
      onStep: (step) => {
        if (!options.json) terminal.print(renderStep(printableData(step), terminal.style))
      },
    },
  )
  return outcome(
    result,
    (_, { green }) =>
      `\n${green('Every step behaved as shown.')} The scratch homes are gone, and the repo is as it was.`,
  )
}

function renderStep({ title, actor, did, output }: DemoStep, { bold, cyan, dim }: Style): string {
  const said = output.split('\n').filter((line) => line.trim())
  return lines(
    title && `\n${bold(title)}`,
    `${dim(`${actor}>`)} ${cyan(did)}`,
    indent(lines(...said.slice(0, SHOWN_LINES), said.length > SHOWN_LINES && dim('…'))),
  )
}
