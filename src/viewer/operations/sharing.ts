import { checkoutOf, requireOwner } from '../../access/admit'
import { previewShare } from '../../actions/sharing/preview-share'
import { networkHere } from '../../sharing/network-here'
import { operation } from '../operation'
import { optional, text, texts } from './shapes'

const TERMS = {
  folders: texts,
  commits: optional.text,
  facts: optional.text,
  sessions: optional.flag,
  branch: optional.text,
  name: optional.text,
  duration: optional.text,
  public: optional.flag,
  keepTerms: optional.flag,
}

export const SHARING = {
  networkName: operation({ reader: optional.text }, async (context, { reader }) => {
    requireOwner(context, 'see the network')
    if (!reader) return networkHere(context, {}).name
    const { networkToShareOn } = await import('../../sharing/teams/network-to-share-on')
    return networkToShareOn(checkoutOf(context), { reader }).name
  }),
  previewShare: operation({ ...TERMS, reader: optional.text }, previewShare),
  share: operation({ ...TERMS, reader: text }, async (context, input, onStep) =>
    (await import('../../actions/sharing/share')).share(context, { ...input, onStep }),
  ),
  unshare: operation({ folders: texts, reader: text }, async (context, input, onStep) =>
    (await import('../../actions/sharing/unshare')).unshare(context, { ...input, onStep }),
  ),
  resumeShares: operation({}, async (context) =>
    (await import('../../actions/backup/resume-shares')).resumeShares(context),
  ),
  grants: operation({}, async (context) => (await import('../../actions/sharing/grants')).grants(context)),
  audit: operation(
    { limit: optional.count, changes: optional.flag, reader: optional.text },
    async (context, input) => (await import('../../actions/sharing/audit')).audit(context, input),
  ),
  verifyAudit: operation({}, async (context) =>
    (await import('../../actions/sharing/verify-audit')).verifyAudit(context),
  ),
}
