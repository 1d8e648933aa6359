import { agentScope } from '../../access/scopes'
import { setVetoed } from '../../store/memory/facts'
import { pathsUnder } from '../../store/memory/read-facts'
import { passageById, passagesBySeq } from '../../store/memory/read-passages'
import type { Writer } from '../../store/memory/write-passages'
import { draftFact } from '../draft-fact'
import { findTwins, writeFact } from '../write-fact'
import type { SuggestionKind } from './kind'
import { standingOrders } from './standing-orders'

/** Something that the person told an agent always or never to do. Kept, it is a constraint that cites its turn. */
export const ORDER_KIND: SuggestionKind = {
  title: 'Standing orders that you gave. Keeping one makes it a constraint.',
  pending: (scope) => [...standingOrders(scope)],
  async prepare({ checkout, scope }, { text, subjects }): Promise<(writer: Writer) => string> {
    const turns = passagesBySeq(scope, subjects)
    const paths = turns.flatMap((turn) => pathsUnder(scope, turn))
    const draft = await draftFact(checkout.store, {
      text,
      kind: 'constraint',
      paths,
      at: checkout.machine.now(),
    })
    const evidence = turns.map(({ id }) => ({ kind: 'session' as const, ref: id }))
    return (writer) => {
      const isNew = findTwins(scope, draft).length === 0
      const { id } = writeFact(writer, {
        draft,
        evidence,
        author: 'owner',
        scope,
        agentsScope: agentScope(checkout),
        supersedes: [],
      })
      // Its paths are only what the turn happened to touch, so keeping it is not yet a wish to share it.
      const fact = isNew ? passageById(scope, id) : undefined
      if (fact) setVetoed(writer.store, fact.seq)
      return id
    }
  },
}
