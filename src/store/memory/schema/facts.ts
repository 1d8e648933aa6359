export const FACTS_SCHEMA = `
  CREATE TABLE facts (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    kind TEXT NOT NULL,
    about TEXT,
    key TEXT,
    approved INTEGER NOT NULL, -- the owner wrote or approved it
    stances TEXT NOT NULL,     -- JSON: the words by which an older turn or commit is seen to contradict it
    returned INTEGER NOT NULL DEFAULT false -- some search has given it as an answer
  ) STRICT;
  CREATE INDEX facts_by_key ON facts (key) WHERE key IS NOT NULL;

  -- A write is journalled last, so by then it must have retired the key's holder. Private facts are
  -- not counted: an agent can neither retire one nor be refused on its account. An import, whose
  -- entries say so in their detail, settles its keys once all its facts are in.
  CREATE TRIGGER one_fact_per_key BEFORE INSERT ON journal WHEN NEW.kind = 'fact' AND NEW.detail IS NULL AND 1 < (
    SELECT count(*) FROM facts mine JOIN facts f ON f.key = mine.key JOIN passages p ON p.seq = f.passage
    WHERE mine.passage = NEW.passage AND NOT p.private
      AND NOT EXISTS (SELECT 1 FROM archive a WHERE a.passage = p.id AND a.restored_at IS NULL))
  BEGIN SELECT RAISE(ABORT, 'a key has one current fact'); END;

  -- How a new fact finds its twin, and the facts that it may replace.
  CREATE TABLE fact_topics (
    topic TEXT NOT NULL,
    fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    PRIMARY KEY (topic, fact)
  ) STRICT, WITHOUT ROWID;

  -- Each pair both ways round. It is a conflict only for a reader to whom both are current.
  CREATE TABLE look_alikes (
    fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    PRIMARY KEY (fact, other)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE evidence (
    fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('file', 'symbol', 'commit', 'session', 'fact', 'url')),
    ref TEXT NOT NULL,
    fingerprint TEXT, -- JSON, for code
    PRIMARY KEY (fact, kind, ref)
  ) STRICT, WITHOUT ROWID;`
