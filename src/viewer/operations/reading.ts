import { ask } from '../../actions/ask'
import { done } from '../../actions/done'
import { map } from '../../actions/map'
import { show } from '../../actions/show'
import { status } from '../../actions/status'
import { operation } from '../operation'
import { optional, text } from './shapes'

const QUESTION = {
  question: text,
  limit: optional.count,
  sources: optional.texts,
  since: optional.text,
  asOf: optional.text,
}

export const READING = {
  status: operation({}, status),
  ask: operation(QUESTION, ask),
  show: operation({ ref: text }, show),
  map: operation({}, map),
  done: operation({ topic: text }, done),
}
