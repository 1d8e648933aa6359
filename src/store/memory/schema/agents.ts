export const AGENTS_SCHEMA = `
  -- How far each agent history was read. A database has a row for itself, and one for each session in it.
  CREATE TABLE histories (
    file TEXT NOT NULL,
    part TEXT NOT NULL,
    host TEXT NOT NULL,
    stamp TEXT NOT NULL,        -- '' until it has been read to its end
    elsewhere INTEGER NOT NULL, -- it belongs to another repo
    bookmark TEXT NOT NULL,
    silent INTEGER NOT NULL,    -- it has content, and none of that was understood
    skipped INTEGER NOT NULL,
    error TEXT,
    read_at INTEGER NOT NULL,
    PRIMARY KEY (file, part)
  ) STRICT, WITHOUT ROWID;

  -- Who last edited which file, as the edit hooks saw it.
  CREATE TABLE presence (
    path TEXT NOT NULL,
    host TEXT NOT NULL,
    conversation TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (path, host, conversation)
  ) STRICT, WITHOUT ROWID;`
