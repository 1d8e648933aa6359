// The library's sharing and team actions. Each loads on its first call, so a program that only asks never loads viem.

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

export const createTeam: typeof import('./actions/teams/create-team').createTeam = async (...args) =>
  (await import('./actions/teams/create-team')).createTeam(...args)

export const inviteToTeam: typeof import('./actions/teams/invite-to-team').inviteToTeam = async (...args) =>
  (await import('./actions/teams/invite-to-team')).inviteToTeam(...args)

export const joinTeam: typeof import('./actions/teams/join-team').joinTeam = async (...args) =>
  (await import('./actions/teams/join-team')).joinTeam(...args)

export const leaveTeam: typeof import('./actions/teams/leave-team').leaveTeam = async (...args) =>
  (await import('./actions/teams/leave-team')).leaveTeam(...args)

export const removeFromTeam: typeof import('./actions/teams/remove-from-team').removeFromTeam = async (
  ...args
) => (await import('./actions/teams/remove-from-team')).removeFromTeam(...args)

export const setTeamRole: typeof import('./actions/teams/set-team-role').setTeamRole = async (...args) =>
  (await import('./actions/teams/set-team-role')).setTeamRole(...args)

export const teamHistory: typeof import('./actions/teams/team-history').teamHistory = async (...args) =>
  (await import('./actions/teams/team-history')).teamHistory(...args)

export const teamRoster: typeof import('./actions/teams/team-roster').teamRoster = async (...args) =>
  (await import('./actions/teams/team-roster')).teamRoster(...args)

export const sync: typeof import('./actions/teams/sync').sync = async (...args) =>
  (await import('./actions/teams/sync')).sync(...args)

export const teamPrivate: typeof import('./actions/teams/team-private').teamPrivate = async (...args) =>
  (await import('./actions/teams/team-private')).teamPrivate(...args)

export const muteTeam: typeof import('./actions/teams/mute-team').muteTeam = async (...args) =>
  (await import('./actions/teams/mute-team')).muteTeam(...args)

export const teamAudit: typeof import('./actions/teams/team-audit').teamAudit = async (...args) =>
  (await import('./actions/teams/team-audit')).teamAudit(...args)

export const backup: typeof import('./actions/backup/backup').backup = async (...args) =>
  (await import('./actions/backup/backup')).backup(...args)

export const restore: typeof import('./actions/backup/restore').restore = async (...args) =>
  (await import('./actions/backup/restore')).restore(...args)

export const resumeShares: typeof import('./actions/backup/resume-shares').resumeShares = async (...args) =>
  (await import('./actions/backup/resume-shares')).resumeShares(...args)

export const retireOldMachines: typeof import('./actions/backup/retire-old-machines').retireOldMachines =
  async (...args) => (await import('./actions/backup/retire-old-machines')).retireOldMachines(...args)
