import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import { knosHome } from '../machine'
import type { Repo } from '../repo/find-repo'
import { locateRepo, realPath } from '../repo/find-repo'
import { relativeToRoots } from '../repo/paths'
import type { Database } from '../store/database'
import { openDatabase } from '../store/database'
import type { Project } from './project'
import { findMemory, listKnownClones, locateClone } from './recognise'

/** A repo's place in a workspace: its project's folder, and the checkout that it was added from. */
export type Membership = { workspace: string; project: string; root: string }

/** A repo of a workspace. There is no `repo` if none of its clones is where it was last seen. */
export type WorkspaceMember = { name: string; folder: string; repo: Repo | undefined }

export type Workspace = { name: string; members: WorkspaceMember[] }

const SCHEMA = `
  CREATE TABLE members (project TEXT PRIMARY KEY, workspace TEXT NOT NULL, root TEXT NOT NULL) STRICT;`

const listPath = (machine: Machine): string => join(knosHome(machine), 'workspaces.db')

/** Returns where a workspace's own facts and instructions are kept. */
export function workspacePath(machine: Machine, name: string): string {
  return join(knosHome(machine), 'workspaces', `${name}.db`)
}

export function listMemberships(machine: Machine): Membership[] {
  return existsSync(listPath(machine))
    ? using(machine, (list) => list.all('SELECT * FROM members ORDER BY workspace, root'))
    : []
}

export function saveMembership(machine: Machine, membership: Membership): void {
  using(machine, (list) =>
    list.run('INSERT OR REPLACE INTO members VALUES (:project, :workspace, :root)', membership),
  )
}

/** Takes a project out of its workspace, under whichever of its folders it was added. */
export function dropMembership(machine: Machine, folder: string): void {
  for (const { project } of listMemberships(machine).filter((each) => folderOf(machine, each) === folder))
    using(machine, (list) => list.run('DELETE FROM members WHERE project = ?', project))
}

/** Returns the names of the workspaces, with those that have lost their repos and still have facts. */
export function workspaceNames(machine: Machine): string[] {
  const folder = dirname(workspacePath(machine, ''))
  const kept = existsSync(folder)
    ? readdirSync(folder).flatMap((file) => /^(.+)\.db$/.exec(file)?.[1] ?? [])
    : []
  return [...new Set([...listMemberships(machine).map(({ workspace }) => workspace), ...kept])].sort()
}

/** Returns a workspace. Of a project's clones, it takes one that lies beside `near` if there is one. */
export function findWorkspace(machine: Machine, name: string, near?: string): Workspace {
  const members = new Map<string, WorkspaceMember>()
  for (const membership of listMemberships(machine).filter(({ workspace }) => workspace === name)) {
    const folder = folderOf(machine, membership)
    const repo = locateMember(machine, folder, membership.root, near)
    members.set(folder, { name: repo?.name ?? basename(membership.root), folder, repo })
  }
  return { name, members: [...members.values()] }
}

/** Returns the name of the workspace that a project is in, if any. */
export function workspaceOf({ machine, folder }: Pick<Project, 'machine' | 'folder'>): string | undefined {
  return listMemberships(machine).find((each) => folderOf(machine, each) === folder)?.workspace
}

/** Returns the workspace whose repos lie in a folder that is itself in no repo. Throws if there are two. */
export function workspaceAbove(machine: Machine, dir: string): Workspace | undefined {
  const memberships = listMemberships(machine)
  const here = memberships.length > 0 ? realPath(dir) : undefined
  // Some hosts start in the home folder, and a home that is kept in git is no project.
  const home = realPath(machine.home)
  if (!here || here === home || (locateRepo(machine, here)?.root ?? home) !== home) return undefined
  const [found, other] = [...new Set(memberships.map(({ workspace }) => workspace))]
    .map((name) => findWorkspace(machine, name, here))
    .filter(({ members }) =>
      isAbove(
        here,
        members.flatMap(({ repo }) => repo?.root ?? []),
      ),
    )
  if (!found || !other) return found
  throw new KnosError(
    'not_a_repo',
    `${here} holds repos of two workspaces, ${found.name} and ${other.name}.`,
    {
      hint: 'Go to one of the repos, or name it with -C <dir>.',
    },
  )
}

/** True of the parent of any of them, and of the nearest folder that holds them all. */
function isAbove(folder: string, roots: readonly string[]): boolean {
  const steps = roots.map((root) => relativeToRoots([folder], root)?.split('/'))
  const holdsAll = steps.every(Boolean) && new Set(steps.map((each) => each?.[0])).size > 1
  return holdsAll || steps.some((each) => each?.length === 1)
}

/** A memory that was joined to another has left its folder, and its checkout knows the new one. */
function folderOf(machine: Machine, { project, root }: Membership): string {
  const folder = join(knosHome(machine), project)
  const repo = existsSync(folder) ? undefined : locateRepo(machine, root)
  return repo?.root === root ? findMemory(machine, repo).folder : folder
}

function locateMember(
  machine: Machine,
  folder: string,
  root: string,
  near: string | undefined,
): Repo | undefined {
  const isOurs = (repo: Repo | undefined): repo is Repo =>
    repo !== undefined && findMemory(machine, repo).folder === folder
  const likely = [...(near ? [join(near, basename(root))] : []), root]
    .map((each) => locateRepo(machine, each))
    .find(isOurs)
  // It was moved, or only another clone is left.
  return (
    likely ??
    listKnownClones(machine)
      .filter((clone) => clone.folder === folder)
      .map((clone) => locateClone(machine, folder, clone))
      .find(Boolean)
  )
}

function using<Result>(machine: Machine, work: (list: Database) => Result): Result {
  const list = openDatabase(listPath(machine), {
    migrations: [SCHEMA],
    ifDamaged: 'Move it aside, then run `knos workspace add` in each repo again.',
  })
  try {
    return work(list)
  } finally {
    list.close()
  }
}
