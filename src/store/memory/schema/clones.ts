/** What format 2 adds for several clones, and for the branches that each has. */
export const CLONES_SCHEMA = `
  -- For a fact or an exchange: the clone, or merged memory, that it came through. They are numbered as they come.
  ALTER TABLE origins ADD COLUMN clone INTEGER NOT NULL DEFAULT 0;

  -- The commits of a deleted branch, each with the sha of the one commit that replaced them.
  CREATE TABLE squashed (sha TEXT PRIMARY KEY, squash TEXT NOT NULL, branch TEXT NOT NULL) STRICT, WITHOUT ROWID;
  CREATE INDEX squashed_by_squash ON squashed (squash);

  -- The commits that a worktree's HEAD does not reach, each with a branch that does.
  CREATE TABLE unmerged (
    tree INTEGER NOT NULL REFERENCES trees ON DELETE CASCADE,
    sha TEXT NOT NULL,
    branch TEXT NOT NULL,
    PRIMARY KEY (tree, sha)
  ) STRICT, WITHOUT ROWID;`
