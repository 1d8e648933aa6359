/** What format 2 adds for sharing with a team, and for auditing who was given what. */
export const TEAMS_2 = `
  -- The reader is a team, whose members read in its name.
  ALTER TABLE shares ADD COLUMN isTeam INTEGER NOT NULL DEFAULT false;
  ALTER TABLE shares ADD COLUMN facts TEXT NOT NULL DEFAULT 'approved';
  -- JSON: the teams whose grants a member's read was answered from.
  ALTER TABLE audit ADD COLUMN teams TEXT;
  -- The OAuth client that read in the reader's name.
  ALTER TABLE audit ADD COLUMN client TEXT;
  -- A chain of its own beside the reads, whose numbers and hashes stay as they are.
  CREATE TABLE share_changes (entry INTEGER PRIMARY KEY, change TEXT NOT NULL, hash TEXT NOT NULL) STRICT;`
