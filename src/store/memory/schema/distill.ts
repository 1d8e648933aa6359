export const DISTILL_SCHEMA = `
  CREATE TABLE distill_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    agent TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('unfinished', 'applied', 'undone')),
    error TEXT,         -- only the code: a client's message may quote a turn
    spent TEXT NOT NULL -- JSON
  ) STRICT;

  -- Every turn that a model has answered for. A distilled fact names its turn in passages.within.
  CREATE TABLE distilled_turns (
    turn INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    run INTEGER NOT NULL REFERENCES distill_runs,
    waiting TEXT -- JSON: what was found in it, until a run is applied
  ) STRICT;
  CREATE INDEX distilled_turns_by_run ON distilled_turns (run);`
