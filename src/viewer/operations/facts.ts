import { approveFacts } from '../../actions/facts/approve-facts'
import { factTimeline } from '../../actions/facts/fact-timeline'
import { keepFact } from '../../actions/facts/keep-fact'
import { listFacts } from '../../actions/facts/list-facts'
import { restoreFact } from '../../actions/facts/restore-fact'
import { supersedeFact } from '../../actions/facts/supersede-fact'
import { forget } from '../../actions/forget'
import { remember } from '../../actions/remember'
import { operation } from '../operation'
import { optional, text, texts } from './shapes'

const FACT = {
  fact: text,
  about: optional.text,
  kind: optional.text,
  key: optional.text,
  paths: optional.texts,
  evidence: optional.texts,
  supersedes: optional.text,
  personal: optional.flag,
}

export const FACTS = {
  remember: operation(FACT, remember),
  forget: operation({ id: text }, forget),
  listFacts: operation({ all: optional.flag }, listFacts),
  factTimeline: operation({ ref: text }, factTimeline),
  supersedeFact: operation({ id: text, by: text }, supersedeFact),
  keepFact: operation({ id: text }, keepFact),
  restoreFact: operation({ id: text }, restoreFact),
  approveFacts: operation({ ids: texts, revoke: optional.flag }, approveFacts),
}
