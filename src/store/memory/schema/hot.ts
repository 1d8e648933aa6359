/** The agent columns let a hook recognise the server that acts for its conversation. */
const AGENT = `
    name TEXT NOT NULL,
    holder TEXT NOT NULL,
    conversation TEXT,
    pid INTEGER,
    parent_pid INTEGER`

export const HOT_SCHEMA = `
  CREATE TABLE claims (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    work TEXT NOT NULL UNIQUE, -- the topic's stems, sorted
    topic TEXT NOT NULL,
    paths TEXT NOT NULL,       -- a JSON array
    secret INTEGER NOT NULL,   -- the topic holds a credential
    ${AGENT},
    since INTEGER NOT NULL,
    until INTEGER NOT NULL CHECK (until > since)
  ) STRICT;
  CREATE TABLE overrides (
    claim INTEGER NOT NULL REFERENCES claims ON DELETE CASCADE,
    ${AGENT},
    PRIMARY KEY (claim, holder)
  ) STRICT;`
