import type { Workspace } from './workspaces'

/** A workspace as results give it. `root` is null for a repo that is no longer where it was last seen. */
export type WorkspaceView = { name: string; repos: { name: string; root: string | null }[] }

export function viewWorkspace({ name, members }: Workspace): WorkspaceView {
  return { name, repos: members.map((member) => ({ name: member.name, root: member.repo?.root ?? null })) }
}
