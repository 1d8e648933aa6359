/** What format 2 adds for sending facts to a team. */
export const TEAMS_2 = `
  -- The owner took its approval back, so not even a share of all facts shows it.
  ALTER TABLE facts ADD COLUMN vetoed INTEGER NOT NULL DEFAULT false;

  -- The teammates' facts, by their ids in the team, that a fact corrects.
  CREATE TABLE corrections (
    fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    target TEXT NOT NULL,
    PRIMARY KEY (fact, target)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX corrections_by_target ON corrections (target);

  -- When each fact last changed, so that sending one need not look at the rest.
  CREATE TABLE changes (change INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE) STRICT;
  CREATE TRIGGER unsaved_notes_change AFTER INSERT ON unsaved BEGIN
    DELETE FROM changes WHERE id = NEW.id;
    INSERT INTO changes (id) VALUES (NEW.id);
  END;`
