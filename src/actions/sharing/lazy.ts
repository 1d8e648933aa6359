// The library's sharing actions. Each loads on its first call, so that a program that only asks never loads viem.

export const previewShare: typeof import('./preview-share').previewShare = async (...args) =>
  (await import('./preview-share')).previewShare(...args)

export const share: typeof import('./share').share = async (...args) =>
  (await import('./share')).share(...args)

export const unshare: typeof import('./unshare').unshare = async (...args) =>
  (await import('./unshare')).unshare(...args)

export const grants: typeof import('./grants').grants = async (...args) =>
  (await import('./grants')).grants(...args)

export const verify: typeof import('./verify').verify = async (...args) =>
  (await import('./verify')).verify(...args)

export const audit: typeof import('./audit').audit = async (...args) =>
  (await import('./audit')).audit(...args)
