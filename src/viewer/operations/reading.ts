import * as z from 'zod/mini'
import { ask } from '../../actions/ask'
import { done } from '../../actions/done'
import { map } from '../../actions/map'
import { pathCommits } from '../../actions/path-commits'
import { show } from '../../actions/show'
import { status } from '../../actions/status'
import { operation } from '../operation'
import { whereabouts } from '../repos'
import { optional, text } from './shapes'

const NARROWING = { limit: optional.count, since: optional.text, asOf: optional.text }
/** A team or owner that this machine has already joined. */
const from = optional.text
const QUESTION = { ...NARROWING, question: text, sources: optional.texts, path: optional.text, from }

export const READING = {
  whereabouts: operation({}, whereabouts),
  status: operation({ teamNews: optional.flag }, (context, { teamNews = false }) =>
    status(context, { teamNews }),
  ),
  ask: operation(QUESTION, ask),
  show: operation({ ref: text, from }, show),
  pathCommits: operation({ ...NARROWING, path: text }, pathCommits),
  map: operation({}, map),
  done: operation({ id: z.number() }, done),
}
