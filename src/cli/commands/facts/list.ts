import { type ListFactsParameters, listFacts } from '../../../actions/facts/list-facts'
import { byTopic } from '../../../facts/record'
import { type Body, outcome } from '../../command'
import { renderFacts } from '../../render/facts'
import { blocks, section } from '../../render/layout'

export const body: Body<ListFactsParameters> = async ({ context, options }) =>
  outcome(await listFacts(context, options), ({ facts, stillServed }, style) =>
    blocks(
      facts.length === 0
        ? `No facts to list. \`knos remember\` writes one${options.from === undefined ? '' : ', and a share with the team sends it'}.`
        : byTopic(facts)
            .map((group) => section(group.topic, renderFacts(group.facts, style), style))
            .join('\n\n'),
      section('Replaced, but still served', options.all ? '' : renderFacts(stillServed, style), style),
    ),
  )
