/** When a history file last changed, from its stamp. */
export const CHANGED_AT = "CAST(substr(stamp, instr(stamp, '@') + 1) AS REAL)"

export const BRIEF_SCHEMA = `
  -- What waits for the person to keep or dismiss. It is seen only by a reader who sees all its subjects.
  CREATE TABLE suggestions (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL,
    detail TEXT NOT NULL, -- JSON, as its kind needs
    verdict TEXT CHECK (verdict IN ('kept', 'dismissed'))
  ) STRICT;
  CREATE INDEX suggestions_by_kind ON suggestions (kind, at);
  CREATE TABLE suggestion_subjects (
    suggestion INTEGER NOT NULL REFERENCES suggestions ON DELETE CASCADE,
    passage INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    PRIMARY KEY (suggestion, passage)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX suggestion_subjects_by_passage ON suggestion_subjects (passage);
  -- It may quote a subject, so a purge of one must take it too.
  CREATE TRIGGER suggestion_follows_subject AFTER DELETE ON suggestion_subjects
  BEGIN DELETE FROM suggestions WHERE seq = OLD.suggestion; END;

  -- The facts that were left for whoever comes next, and on which branch.
  CREATE TABLE notes (fact INTEGER PRIMARY KEY REFERENCES facts ON DELETE CASCADE, branch TEXT) STRICT;

  -- What opens every brief. The person's own are in personal.db.
  CREATE TABLE instructions (
    scope TEXT NOT NULL,
    local INTEGER NOT NULL, -- the scope's companion, which never leaves the machine
    text TEXT NOT NULL,
    PRIMARY KEY (scope, local)
  ) STRICT, WITHOUT ROWID;

  CREATE INDEX passages_by_branch ON passages (branch, at) WHERE branch IS NOT NULL;
  CREATE INDEX histories_by_change ON histories (elsewhere, ${CHANGED_AT}, stamp) WHERE part = '';`
