import * as z from 'zod/mini'
import { requireOwner } from '../access/admit'
import { ask } from '../actions/ask'
import { done } from '../actions/done'
import { approveFacts } from '../actions/facts/approve-facts'
import { factTimeline } from '../actions/facts/fact-timeline'
import { keepFact } from '../actions/facts/keep-fact'
import { listFacts } from '../actions/facts/list-facts'
import { restoreFact } from '../actions/facts/restore-fact'
import { supersedeFact } from '../actions/facts/supersede-fact'
import { forget } from '../actions/forget'
import { map } from '../actions/map'
import { addPrivate } from '../actions/privacy/add-private'
import { allowPrivate } from '../actions/privacy/allow-private'
import { listHidden } from '../actions/privacy/list-hidden'
import { listPrivate } from '../actions/privacy/list-private'
import { removePrivate } from '../actions/privacy/remove-private'
import { remember } from '../actions/remember'
import { previewShare } from '../actions/sharing/preview-share'
import { show } from '../actions/show'
import { status } from '../actions/status'
import { networkHere } from '../sharing/network-here'
import { operation } from './operation'

const text = z.string()
const texts = z.array(text)
const optional = {
  text: z.optional(text),
  texts: z.optional(texts),
  flag: z.optional(z.boolean()),
  count: z.optional(z.number()),
}

const QUESTION = {
  question: text,
  limit: optional.count,
  sources: optional.texts,
  since: optional.text,
  asOf: optional.text,
}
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
const FOLDERS = { folders: texts, commits: optional.text, sessions: optional.flag, branch: optional.text }
const SHARE = {
  ...FOLDERS,
  reader: text,
  name: optional.text,
  duration: optional.text,
  public: optional.flag,
}

/**
 * All that the page can do, each under its action's name; the page takes its types from here. No input
 * names a network, an RPC URL or another machine. The actions that need viem load on first use.
 */
export const OPERATIONS = {
  status: operation({}, status),
  ask: operation(QUESTION, ask),
  show: operation({ ref: text }, show),
  map: operation({}, map),
  done: operation({ topic: text }, done),

  remember: operation(FACT, remember),
  forget: operation({ id: text }, forget),
  listFacts: operation({ all: optional.flag }, listFacts),
  factTimeline: operation({ ref: text }, factTimeline),
  supersedeFact: operation({ id: text, by: text }, supersedeFact),
  keepFact: operation({ id: text }, keepFact),
  restoreFact: operation({ id: text }, restoreFact),
  approveFacts: operation({ ids: texts, revoke: optional.flag }, approveFacts),

  listPrivate: operation({}, listPrivate),
  listHidden: operation({}, listHidden),
  addPrivate: operation({ path: text }, addPrivate),
  removePrivate: operation({ path: text }, removePrivate),
  allowPrivate: operation({ id: text }, allowPrivate),

  networkName: operation({}, async (context) => {
    requireOwner(context, 'see the network')
    return networkHere(context, {}).name
  }),
  previewShare: operation(FOLDERS, previewShare),
  share: operation(SHARE, async (context, input, onStep) =>
    (await import('../actions/sharing/share')).share(context, { ...input, onStep }),
  ),
  unshare: operation({ folders: texts, reader: text }, async (context, input, onStep) =>
    (await import('../actions/sharing/unshare')).unshare(context, { ...input, onStep }),
  ),
  grants: operation({}, async (context) => (await import('../actions/sharing/grants')).grants(context)),
  audit: operation({ limit: optional.count }, async (context, input) =>
    (await import('../actions/sharing/audit')).audit(context, input),
  ),
  verifyAudit: operation({}, async (context) =>
    (await import('../actions/sharing/verify-audit')).verifyAudit(context),
  ),
}
