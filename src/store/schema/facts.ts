export const FACTS_SCHEMA = `
  CREATE TABLE facts (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    kind TEXT NOT NULL,
    about TEXT,
    key TEXT,
    approved INTEGER NOT NULL -- the owner wrote or approved it
  ) STRICT;
  CREATE INDEX facts_by_key ON facts (key) WHERE key IS NOT NULL;`
