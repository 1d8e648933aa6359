import { keepFact } from '../../../actions/facts/keep-fact'
import { listConflicts } from '../../../actions/facts/list-conflicts'
import { type Body, outcome } from '../../command'
import { indent, lines } from '../../render/layout'

export const body: Body<{ keep?: string }> = async ({ context, options: { keep } }) => {
  if (keep !== undefined)
    return outcome(await keepFact(context, { id: keep }), ({ id }) => `${id} now conflicts with nothing.`)
  return outcome(await listConflicts(context), ({ conflicts }, { dim }) => {
    const pairs = conflicts.map(({ newer, older, settle }) =>
      lines(
        `${dim(`newer ${newer.id}`)}  ${newer.text}`,
        `${dim(`older ${older.id}`)}  ${older.text}`,
        indent(
          `If the newer is right: ${settle}\nIf both are:           knos facts conflicts --keep ${newer.id}`,
        ),
      ),
    )
    return pairs.join('\n\n') || 'No facts conflict.'
  })
}
