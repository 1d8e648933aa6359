// The library. Every action is `action(context, { options })`, returns what the command of the same name
// prints with --json, and throws a KnosError. Chain code loads only when a sharing action is called.

export type { Caller } from './access/caller'
export { type Context, type CreateContextOptions, createContext } from './access/context'
export { type AboutParameters, type AboutResult, about } from './actions/about'
export { type BriefParameters, brief } from './actions/agents/brief'
export {
  type InstructionsParameters,
  type InstructionsResult,
  instructions,
} from './actions/agents/instructions'
export { type AskParameters, ask } from './actions/ask'
export type { BackupParameters, BackupResult } from './actions/backup/backup'
export type { RestoreParameters, RestoreResult } from './actions/backup/restore'
export type { ResumeSharesResult } from './actions/backup/resume-shares'
export type { RetireOldMachinesResult } from './actions/backup/retire-old-machines'
export { type ClaimParameters, type ClaimResult, claim } from './actions/claim'
export { type DoneParameters, type DoneResult, done } from './actions/done'
export {
  type ApproveFactsParameters,
  type ApproveFactsResult,
  approveFacts,
} from './actions/facts/approve-facts'
export { type CheckFactsParameters, type CheckFactsResult, checkFacts } from './actions/facts/check-facts'
export { type CorrectFactParameters, type CorrectFactResult, correctFact } from './actions/facts/correct-fact'
export { type ExportFactsParameters, type ExportFactsResult, exportFacts } from './actions/facts/export-facts'
export {
  type FactTimelineParameters,
  type FactTimelineResult,
  factTimeline,
} from './actions/facts/fact-timeline'
export { type ImportFactsParameters, type ImportFactsResult, importFacts } from './actions/facts/import-facts'
export { type KeepFactParameters, type KeepFactResult, keepFact } from './actions/facts/keep-fact'
export { type ListArchivedResult, listArchived } from './actions/facts/list-archived'
export { type ListConflictsResult, listConflicts } from './actions/facts/list-conflicts'
export { type ListFactsParameters, type ListFactsResult, listFacts } from './actions/facts/list-facts'
export { type PromoteFactParameters, type PromoteFactResult, promoteFact } from './actions/facts/promote-fact'
export { type RestoreFactParameters, type RestoreFactResult, restoreFact } from './actions/facts/restore-fact'
export {
  type SuggestFactsParameters,
  type SuggestFactsResult,
  suggestFacts,
} from './actions/facts/suggest-facts'
export {
  type SupersedeFactParameters,
  type SupersedeFactResult,
  supersedeFact,
} from './actions/facts/supersede-fact'
export { type ForgetParameters, type ForgetResult, forget } from './actions/forget'
export { type PointParameters, type PointResult, point } from './actions/point'
export { type AddPrivateParameters, type AddPrivateResult, addPrivate } from './actions/privacy/add-private'
export { listPrivate, type PrivateRules } from './actions/privacy/list-private'
export {
  type RemovePrivateParameters,
  type RemovePrivateResult,
  removePrivate,
} from './actions/privacy/remove-private'
export { type PurgeParameters, type PurgeResult, purge } from './actions/purge'
export { type RememberParameters, type RememberResult, remember } from './actions/remember'
export { type RouteParameters, type RouteResult, route } from './actions/route'
export { type SessionsParameters, type SessionsResult, sessions } from './actions/sessions'
export type { AuditParameters, AuditResult } from './actions/sharing/audit'
export type { GrantsResult } from './actions/sharing/grants'
export type { PreviewShareParameters, SharePreview } from './actions/sharing/preview-share'
export type { ShareParameters, ShareResult } from './actions/sharing/share'
export type { UnshareParameters, UnshareResult } from './actions/sharing/unshare'
export type { VerifyParameters } from './actions/sharing/verify'
export { type ShowParameters, show } from './actions/show'
export { type Status, status } from './actions/status'
export type { CreateTeamParameters, CreateTeamResult } from './actions/teams/create-team'
export type { InviteToTeamParameters, InviteToTeamResult } from './actions/teams/invite-to-team'
export type { JoinTeamParameters, JoinTeamResult } from './actions/teams/join-team'
export type { LeaveTeamParameters, LeaveTeamResult } from './actions/teams/leave-team'
export type { MuteTeamParameters, MuteTeamResult } from './actions/teams/mute-team'
export type { RemoveFromTeamParameters, RemoveFromTeamResult } from './actions/teams/remove-from-team'
export type { SetTeamRoleParameters, SetTeamRoleResult } from './actions/teams/set-team-role'
export type { SyncParameters, SyncResult } from './actions/teams/sync'
export type { TeamAuditParameters } from './actions/teams/team-audit'
export type { TeamHistoryParameters, TeamHistoryResult } from './actions/teams/team-history'
export type { TeamPrivateParameters, TeamPrivateResult } from './actions/teams/team-private'
export type { TeamRosterParameters, TeamRosterResult } from './actions/teams/team-roster'
export {
  type AddToWorkspaceParameters,
  type AddToWorkspaceResult,
  addToWorkspace,
} from './actions/workspaces/add-to-workspace'
export { type ListWorkspacesResult, listWorkspaces } from './actions/workspaces/list-workspaces'
export {
  type RemoveFromWorkspaceParameters,
  type RemoveFromWorkspaceResult,
  removeFromWorkspace,
} from './actions/workspaces/remove-from-workspace'
export type { Brief } from './brief/compose-brief'
export type { SessionSummary } from './brief/session-summary'
export { KnosError } from './errors'
export type { FactKind } from './facts/kinds'
export type { Fact, FactStatus } from './facts/record'
export {
  audit,
  backup,
  createTeam,
  grants,
  inviteToTeam,
  joinTeam,
  leaveTeam,
  muteTeam,
  previewShare,
  removeFromTeam,
  restore,
  resumeShares,
  retireOldMachines,
  setTeamRole,
  share,
  sync,
  teamAudit,
  teamHistory,
  teamPrivate,
  teamRoster,
  unshare,
  verify,
} from './lazy-actions'
export type { Machine } from './machine'
export type { Answer, AnswerSource, Evidence, Held, Reply, ReplyStatus, SourceKind } from './reply'
export type { GrantView } from './sharing/grant-view'
