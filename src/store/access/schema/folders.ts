/** What format 2 adds for following a folder, and for selling one. */
export const FOLDERS_2 = `
  -- JSON: where the folder was before the share was moved with it.
  ALTER TABLE shares ADD COLUMN formerly TEXT NOT NULL DEFAULT '[]';
  -- JSON: what has become of a folder on a branch since it was shared or put on sale.
  CREATE TABLE watches (
    folder TEXT NOT NULL,
    branch TEXT NOT NULL,
    since INTEGER NOT NULL,
    watch TEXT NOT NULL,
    PRIMARY KEY (folder, branch, since)
  ) STRICT;
  -- JSON: what a running \`sell\` offers. The row of one that was killed stays, so each also holds a lock.
  CREATE TABLE offers (id TEXT PRIMARY KEY, offer TEXT NOT NULL) STRICT;`
