import { IMPACT_LEVELS } from '../../../text/terms'
import type { Format } from '../../migrate'
import { AGENTS_SCHEMA } from './agents'
import { FACTS_SCHEMA } from './facts'
import { FORMAT_2 } from './format-2'
import { HOT_SCHEMA } from './hot'

const refuse = (table: string, event: string, reason: string, when: string = 'true'): string => `
  CREATE TRIGGER ${table}_refuses_${event.toLowerCase()} BEFORE ${event} ON ${table} WHEN ${when}
  BEGIN SELECT RAISE(ABORT, '${reason}'); END;`

/** What every tier shares: where a passage came from, and which paths it rests on. */
const PASSAGES = `
  -- A commit (ref: sha), a version of a file (ref: path, version: blob), one exchange of a
  -- session (ref: session id, version: the turn that opened it), or a fact (ref: its id).
  CREATE TABLE origins (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('commit', 'file', 'session', 'fact')),
    ref TEXT NOT NULL,
    version TEXT NOT NULL,
    at INTEGER NOT NULL,
    host TEXT,
    skipped TEXT,
    UNIQUE (kind, ref, version)
  ) STRICT;
  -- Not partial: that would have SQLite compile again every statement that binds a kind.
  CREATE INDEX origins_in_order ON origins (kind, ref, at);
  CREATE INDEX origins_by_time ON origins (kind, at);

  -- A path outside the repo starts with '/'. Privacy: 0 none, 1 by a default rule, 2 marked by hand.
  CREATE TABLE paths (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    folded TEXT NOT NULL,
    companion INTEGER NOT NULL,
    privacy INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX marked_paths ON paths (privacy) WHERE privacy = 2;
  CREATE TABLE origin_paths (
    origin INTEGER NOT NULL REFERENCES origins ON DELETE CASCADE,
    path INTEGER NOT NULL REFERENCES paths,
    edited INTEGER NOT NULL,
    PRIMARY KEY (origin, path)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX origin_paths_by_path ON origin_paths (path, origin);
  -- The exchange in which a session first touched a marked path. All from there on is private.
  CREATE TABLE marked_sessions (session TEXT PRIMARY KEY, at INTEGER NOT NULL, origin INTEGER NOT NULL) STRICT;
  CREATE TABLE renames (old TEXT NOT NULL, new TEXT NOT NULL, PRIMARY KEY (new, old)) STRICT, WITHOUT ROWID;

  -- Narrow, because the gate reads a row for every candidate. The text is in its tier's table.
  CREATE TABLE passages (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    origin INTEGER NOT NULL REFERENCES origins,
    kind TEXT NOT NULL CHECK (kind IN ('commit', 'session', 'file', 'symbol', 'fact')),
    at INTEGER NOT NULL,
    within TEXT,              -- for a symbol, the id of the chunk whose fate it shares
    credential TEXT,          -- the rule that found one in the text
    flagged INTEGER NOT NULL, -- the text is private: a credential, or the name of a marked path
    private INTEGER NOT NULL  -- flagged, or resting on a private path
  ) STRICT;
  CREATE INDEX passages_by_id ON passages (id);
  CREATE INDEX passages_by_origin ON passages (origin);

  CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;`

const REFERENCE = `
  CREATE TABLE reference (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  ${refuse('reference', 'UPDATE', 'reference is written once')}
  ${refuse('reference', 'DELETE', 'reference is written once')}
  ${refuse('reference', 'INSERT', 'reference is written once', 'NEW.name IN (SELECT name FROM reference)')}`

const JOURNAL = `
  CREATE TABLE journal (
    entry INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('commit', 'session', 'fact', 'stand_down', 'override')),
    passage INTEGER REFERENCES passages,
    at INTEGER NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL,
    detail TEXT
  ) STRICT;
  CREATE INDEX journal_by_passage ON journal (passage);
  -- Filled and emptied within the transaction of a purge, the journal's one exception.
  CREATE TABLE purging (passage INTEGER PRIMARY KEY) STRICT;
  ${refuse('journal', 'UPDATE', 'the journal is append only')}
  ${refuse('journal', 'DELETE', 'the journal is append only', 'NOT EXISTS (SELECT 1 FROM purging WHERE passage = OLD.passage)')}
  ${refuse('journal', 'INSERT', 'the journal is append only', 'EXISTS (SELECT 1 FROM journal WHERE entry = NEW.entry)')}`

const WARM = `
  -- 'history' (all local branches), 'branch:<name>' or 'worktree:<root>'; mark says how far it was
  -- read, and aim how far the latest reader set out to.
  CREATE TABLE trees (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, mark TEXT, aim TEXT) STRICT;
  CREATE TABLE tree_commits (
    tree INTEGER NOT NULL REFERENCES trees ON DELETE CASCADE,
    origin INTEGER NOT NULL REFERENCES origins,
    PRIMARY KEY (origin, tree)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE tree_files (
    tree INTEGER NOT NULL REFERENCES trees ON DELETE CASCADE,
    path TEXT NOT NULL,
    origin INTEGER NOT NULL REFERENCES origins,
    name TEXT NOT NULL,  -- the path as the disk spells it
    stamp TEXT NOT NULL,
    edited_at INTEGER,   -- set while the file differs from HEAD
    PRIMARY KEY (tree, path)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX tree_files_by_origin ON tree_files (origin, tree);

  CREATE TABLE chunks (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE TABLE symbols (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    chunk INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    container TEXT,
    line INTEGER NOT NULL,
    end_line INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE imports (
    chunk INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    specifier TEXT NOT NULL,
    PRIMARY KEY (chunk, specifier)
  ) STRICT, WITHOUT ROWID;`

const ARCHIVE = `
  -- By id, so that a forgotten chunk stays forgotten when its file changes elsewhere.
  CREATE TABLE archive (
    entry INTEGER PRIMARY KEY,
    passage TEXT NOT NULL,
    at INTEGER NOT NULL,
    author TEXT NOT NULL,
    reason TEXT,
    successor INTEGER REFERENCES passages ON DELETE SET NULL,
    restored_at INTEGER
  ) STRICT;
  CREATE INDEX archive_by_passage ON archive (passage);
  CREATE INDEX archive_by_successor ON archive (successor);`

/** One column for each impact, so a posting carries its own weight. */
const wordIndex = (name: string): string => `
  CREATE VIRTUAL TABLE ${name} USING fts5(
    ${Array.from({ length: IMPACT_LEVELS }, (_, level) => `"${level + 1}"`).join(', ')},
    content = '', contentless_delete = 1, detail = column, tokenize = "ascii tokenchars '_'"
  );
  CREATE VIRTUAL TABLE ${name}_postings USING fts5vocab(${name}, instance);`

/** Private passages have an index of their own, because one hidden row changes the order of visible ones. */
const INDEXES = `
  ${wordIndex('words')}
  ${wordIndex('private_words')}
  -- changes only grows, so a reader can tell whether what it has cached is still true.
  CREATE TABLE index_sizes (private INTEGER PRIMARY KEY, passages INTEGER NOT NULL, changes INTEGER NOT NULL) STRICT;
  INSERT INTO index_sizes VALUES (0, 0, 0), (1, 0, 0);
  -- Spellings to try for a typo. A spelling counts only once the gate finds a passage that has it.
  CREATE TABLE vocabulary (term TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;`

export const MEMORY_FORMAT: Format = {
  migrations: [
    [PASSAGES, REFERENCE, JOURNAL, WARM, FACTS_SCHEMA, HOT_SCHEMA, AGENTS_SCHEMA, ARCHIVE, INDEXES].join(
      '\n',
    ),
    FORMAT_2,
  ],
  ifDamaged: 'Run `knos doctor --restore` to rebuild it, with the facts in its snapshot.',
}
