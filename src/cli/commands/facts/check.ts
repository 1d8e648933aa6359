import { type CheckFactsParameters, checkFacts } from '../../../actions/facts/check-facts'
import { counted } from '../../../text/phrases'
import { type Body, outcome } from '../../command'
import { renderFacts } from '../../render/facts'
import { blocks, lines, section } from '../../render/layout'

export const body: Body<CheckFactsParameters & { fail?: boolean }> = async ({
  context,
  options: { since, from, fail = false },
}) => {
  const result = await checkFacts(context, { since, from })
  return outcome(
    result,
    ({ checked, stale, touched }, style) =>
      blocks(
        section('Stale', renderFacts(stale, style), style),
        section('On changed paths, with no evidence to compare', renderFacts(touched, style), style),
        lines(
          `${stale.length} of ${counted(checked, 'fact')} stale.`,
          stale.length > 0 &&
            (from === undefined
              ? 'If one still holds, remember it again with its evidence. If not, supersede or forget it.'
              : 'On this branch, write what holds now: knos remember <fact> --supersedes <id> --evidence <code>'),
        ),
      ),
    fail && result.stale.length > 0,
  )
}
