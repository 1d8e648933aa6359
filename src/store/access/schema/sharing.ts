/** The part of access.db that holds shares and the audit trail. */
export const SHARING = `
  CREATE TABLE folders (folder TEXT PRIMARY KEY, salt TEXT NOT NULL, folderId TEXT NOT NULL UNIQUE) STRICT;
  CREATE TABLE shares (
    network TEXT NOT NULL,
    owner TEXT NOT NULL,
    reader TEXT NOT NULL,
    folder TEXT NOT NULL REFERENCES folders,
    state TEXT NOT NULL CHECK (state IN ('pending', 'active', 'revoking', 'revoked')),
    readerName TEXT,
    branch TEXT NOT NULL,
    commits TEXT NOT NULL,
    sessions INTEGER NOT NULL,
    published INTEGER NOT NULL,
    expiresAt INTEGER,
    sharedAt INTEGER NOT NULL,
    endsAt INTEGER
  ) STRICT;
  -- New terms wait in a row of their own, so the old ones stand if the transaction fails.
  CREATE UNIQUE INDEX one_share ON shares (reader, folder, network, owner, state = 'pending');

  CREATE TABLE audit (
    entry INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    reader TEXT NOT NULL,
    via TEXT NOT NULL,
    tool TEXT NOT NULL,
    outcome TEXT NOT NULL,
    answers TEXT NOT NULL,
    blockNumber INTEGER,
    payment TEXT,
    -- The hash covers the digest and not the question, so a purge can erase it and its salt.
    question TEXT,
    salt TEXT,
    digest TEXT NOT NULL,
    hash TEXT NOT NULL
  ) STRICT;`
