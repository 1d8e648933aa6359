/** Which commits of a folder a teammate sees, by what else they touch. */
export type CommitPolicy = 'strict' | 'related' | 'touching'

export type FactPolicy = 'all' | 'approved'

/** Where a folder was before it was moved. What has had its name since is another folder. */
export type FormerFolder = {
  folder: string
  /** The last commit that belongs to it. */
  commit: string
  /** When the last fact or turn that belongs to it was written. */
  until: number
}

/** One folder that a teammate or buyer may read right now. */
export type FolderGrant = {
  /** A repo path, or `.` for all of it. */
  folder: string
  branch: string
  commits: CommitPolicy
  sessions: boolean
  /** `all` adds facts that the owner has not approved, as `sessions` does. Without it, `approved`. */
  facts?: FactPolicy
  /** A team's grant of the whole repo also has the facts that rest on no path. */
  isTeam?: boolean
  /** The edition that made a stored share. Terms that are being made now have none. */
  edition?: number
  formerly?: readonly FormerFolder[]
  /** The clone whose branch is shown. Without it, the one at hand. */
  clone?: number | undefined
  /** Facts and sessions that came through a later clone, or a later merge, are outside it. Without it, none are. */
  lastClone?: number | undefined
}

export type Reach =
  | { reader: 'owner' | 'agent'; worktree: number; history: number }
  | { reader: 'teammate'; grants: readonly (FolderGrant & { tree: number })[] }

export type ScopeTerms = Reach & {
  /** Whether it is over facts that are kept apart from any project: the person's own, or a workspace's. */
  personal: boolean
  workspace?: string
  /** How much its answers count beside those of other scopes; 1 by default. */
  weight?: number
  /** Paths that another agent holds. */
  heldPaths: readonly string[]
  /** Further passages to leave out, by `seq`. */
  hidden: readonly number[]
  /** For a teammate: the store holds nothing else than what these grants show, as a slice on a hub does. */
  isWhole?: boolean
  /** For a reader who may not learn of marked paths: whether some text outside a passage names one. */
  namesMarkedPath?: ((text: string) => boolean) | undefined
  /** For the same readers: whether a path is private. */
  isPrivatePath?: ((path: string) => boolean) | undefined
}

declare const sealed: unique symbol

/** What one reader may see of one store. Every function that returns remembered content takes one. */
export type Scope = Readonly<ScopeTerms> & { readonly [sealed]: true }
