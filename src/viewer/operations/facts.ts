import { approveFacts } from '../../actions/facts/approve-facts'
import { correctFact } from '../../actions/facts/correct-fact'
import { factTimeline } from '../../actions/facts/fact-timeline'
import { keepFact } from '../../actions/facts/keep-fact'
import { listArchived } from '../../actions/facts/list-archived'
import { listFacts } from '../../actions/facts/list-facts'
import { listTeammatesFacts } from '../../actions/facts/list-teammates-facts'
import { restoreFact } from '../../actions/facts/restore-fact'
import { supersedeFact } from '../../actions/facts/supersede-fact'
import { forget } from '../../actions/forget'
import { remember } from '../../actions/remember'
import { operation } from '../operation'
import { optional, text, texts } from './shapes'

const PARTICULARS = {
  about: optional.text,
  kind: optional.text,
  key: optional.text,
  paths: optional.texts,
  evidence: optional.texts,
}

export const FACTS = {
  remember: operation(
    { ...PARTICULARS, fact: text, supersedes: optional.text, personal: optional.flag },
    remember,
  ),
  correctFact: operation({ ...PARTICULARS, id: text, fact: optional.text }, correctFact),
  forget: operation({ id: text }, forget),
  listFacts: operation({ all: optional.flag, unapproved: optional.flag }, listFacts),
  listTeammatesFacts: operation({}, listTeammatesFacts),
  listArchived: operation({}, listArchived),
  factTimeline: operation({ ref: text }, factTimeline),
  supersedeFact: operation({ id: text, by: text }, supersedeFact),
  keepFact: operation({ id: text }, keepFact),
  restoreFact: operation({ id: text }, restoreFact),
  approveFacts: operation({ ids: texts, revoke: optional.flag }, approveFacts),
}
