// The library's sharing actions. Each loads on its first call, so that a program that only asks never loads viem.

export const previewShare: typeof import('./actions/sharing/preview-share').previewShare = async (...args) =>
  (await import('./actions/sharing/preview-share')).previewShare(...args)

export const share: typeof import('./actions/sharing/share').share = async (...args) =>
  (await import('./actions/sharing/share')).share(...args)

export const unshare: typeof import('./actions/sharing/unshare').unshare = async (...args) =>
  (await import('./actions/sharing/unshare')).unshare(...args)

export const grants: typeof import('./actions/sharing/grants').grants = async (...args) =>
  (await import('./actions/sharing/grants')).grants(...args)

export const verify: typeof import('./actions/sharing/verify').verify = async (...args) =>
  (await import('./actions/sharing/verify')).verify(...args)

export const audit: typeof import('./actions/sharing/audit').audit = async (...args) =>
  (await import('./actions/sharing/audit')).audit(...args)
