import { brief } from '../../actions/agents/brief'
import { suggestFacts } from '../../actions/facts/suggest-facts'
import { sessions } from '../../actions/sessions'
import { operation } from '../operation'
import { optional } from './shapes'

export const SESSIONS = {
  brief: operation({ asAgent: optional.flag }, brief),
  sessions: operation({ limit: optional.count }, sessions),
  suggestFacts: operation({}, suggestFacts),
  // Apart from the listing, which has nothing to send to a team.
  settleSuggestions: operation({ keep: optional.texts, dismiss: optional.texts }, suggestFacts),
}
