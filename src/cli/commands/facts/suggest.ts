import type { SuggestFactsParameters, SuggestFactsResult } from '../../../actions/facts/suggest-facts'
import { suggestFacts } from '../../../actions/facts/suggest-facts'
import { SUGGESTION_KINDS } from '../../../facts/suggestions/kinds'
import { citation } from '../../../text/citation'
import { oneLine } from '../../../text/phrases'
import type { Body } from '../../command'
import { outcome } from '../../command'
import { blocks, indent, lines, section, wrap } from '../../render/layout'
import type { Style } from '../../terminal'

export const body: Body<SuggestFactsParameters> = async ({ context, options }) =>
  outcome(await suggestFacts(context, options), ({ suggestions, kept, dismissed }, style) => {
    const settled = lines(
      ...kept.map(({ id, fact }) => (fact ? `Kept ${id}, as the fact ${fact}.` : `Kept ${id}.`)),
      ...dismissed.map((id) => `Dismissed ${id}.`),
    )
    if (settled) return settled
    if (suggestions.length === 0) return 'Nothing is waiting for you.'
    const groups = Object.entries(SUGGESTION_KINDS).map(([name, { title }]) => {
      const ofKind = suggestions.filter(({ kind }) => kind === name)
      return section(title, lines(...ofKind.map((each) => renderSuggestion(each, style))), style)
    })
    return blocks(...groups, 'Settle them with `knos facts suggest --keep <id> --dismiss <id>`.')
  })

function renderSuggestion(
  { id, text, sources }: SuggestFactsResult['suggestions'][number],
  { dim, columns }: Style,
): string {
  // A turn is quoted by the suggestion itself; a fact that it would change is not.
  const cited = sources.map((answer) =>
    answer.source.kind === 'fact' ? `${answer.id}  ${oneLine(answer.text, 200)}` : citation(answer),
  )
  return lines(`${dim(id)}  ${wrap(text, columns - 4)}`, indent(lines(...cited.map(dim))))
}
