import { factTimeline } from '../../../actions/facts/fact-timeline'
import type { Retirement } from '../../../facts/record'
import { describeMove } from '../../../text/fact-notes'
import { type Body, outcome } from '../../command'
import { renderFact } from '../../render/facts'
import { indent, lines } from '../../render/layout'

function describe({ at, by, supersededBy, reason, restoredAt }: Retirement): string {
  const what = `${supersededBy ? 'Superseded' : 'Retracted'} ${at} by ${by}${reason ? `: ${reason}` : ''}`
  return restoredAt ? `${what}; restored ${restoredAt}` : what
}

export const body: Body = async ({ context, args }) =>
  outcome(await factTimeline(context, { ref: args.join(' ') }), ({ versions }, style) =>
    versions
      .map((fact) =>
        lines(
          style.bold(`${fact.at}  ${fact.status}`),
          indent(
            lines(
              renderFact(fact, style),
              ...(fact.moves ?? []).map((move) => indent(style.yellow(describeMove(move)))),
              ...fact.retirements.map((each) => indent(style.dim(describe(each)))),
            ),
          ),
        ),
      )
      .join('\n\n'),
  )
