import { requireOwner } from '../../access/admit'
import { previewShare } from '../../actions/sharing/preview-share'
import { networkHere } from '../../sharing/network-here'
import { operation } from '../operation'
import { optional, text, texts } from './shapes'

const FOLDERS = { folders: texts, commits: optional.text, sessions: optional.flag, branch: optional.text }
const SHARE = {
  ...FOLDERS,
  reader: text,
  name: optional.text,
  duration: optional.text,
  public: optional.flag,
}

export const SHARING = {
  networkName: operation({}, async (context) => {
    requireOwner(context, 'see the network')
    return networkHere(context, {}).name
  }),
  previewShare: operation(FOLDERS, previewShare),
  share: operation(SHARE, async (context, input, onStep) =>
    (await import('../../actions/sharing/share')).share(context, { ...input, onStep }),
  ),
  unshare: operation({ folders: texts, reader: text }, async (context, input, onStep) =>
    (await import('../../actions/sharing/unshare')).unshare(context, { ...input, onStep }),
  ),
  grants: operation({}, async (context) => (await import('../../actions/sharing/grants')).grants(context)),
  audit: operation({ limit: optional.count }, async (context, input) =>
    (await import('../../actions/sharing/audit')).audit(context, input),
  ),
  verifyAudit: operation({}, async (context) =>
    (await import('../../actions/sharing/verify-audit')).verifyAudit(context),
  ),
}
