/** What format 2 adds for agent sessions. */
export const SESSIONS_2 = `
  -- For a session's passage: what it is if it is not speech, and the branch that was checked out.
  ALTER TABLE passages ADD COLUMN part TEXT CHECK (part IN ('plan', 'todos', 'error'));
  ALTER TABLE passages ADD COLUMN branch TEXT;
  -- The first edition that would have read it.
  ALTER TABLE passages ADD COLUMN edition INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE origin_paths ADD COLUMN edition INTEGER NOT NULL DEFAULT 1;

  -- When a command, known by a keyed hash of it and its session, last succeeded in an exchange.
  CREATE TABLE successes (
    command TEXT NOT NULL,
    origin INTEGER NOT NULL REFERENCES origins,
    at INTEGER NOT NULL,
    PRIMARY KEY (command, origin)
  ) STRICT, WITHOUT ROWID;

  -- Every history is read again from its start. What is already stored is known by its id.
  UPDATE histories SET stamp = '', bookmark = '';
  -- Nobody but the owner is answered until that is done, and the stored text has been scanned again.
  INSERT INTO state SELECT 'unjudged', '"text"' WHERE EXISTS (SELECT 1 FROM passages);
  INSERT INTO state SELECT 'last origin of format 1', id FROM origins ORDER BY id DESC LIMIT 1;`
