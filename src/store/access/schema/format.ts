import type { Format } from '../../migrate'
import { FOLDERS_2 } from './folders'
import { SHARING } from './sharing'
import { TEAMS_2 } from './teams'
import { UNSAVED_SCHEMA } from './unsaved'

const PRIVACY = `
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  -- Marked by hand, in gitignore syntax. Order matters: a later rule can undo an earlier one.
  CREATE TABLE rules (position INTEGER PRIMARY KEY AUTOINCREMENT, pattern TEXT NOT NULL UNIQUE) STRICT;
  -- Where git moved a marked path to.
  CREATE TABLE followed (path TEXT NOT NULL, marked TEXT NOT NULL, PRIMARY KEY (path, marked)) STRICT;
  -- Passages that the owner cleared as false alarms.
  CREATE TABLE allowed (passage TEXT PRIMARY KEY) STRICT;
  -- Keyed hashes of purged text, so that it is not read in again.
  CREATE TABLE purged (mark TEXT PRIMARY KEY) STRICT;`

const FORMAT_2 = `
  -- The id of the project that the share was made for. Another repo at its path has another.
  ALTER TABLE shares ADD COLUMN project TEXT NOT NULL DEFAULT '';
  -- The edition that made the share. What only a later one reads is outside it.
  ALTER TABLE shares ADD COLUMN edition INTEGER NOT NULL DEFAULT 1;
  -- The clone whose branch it serves, and the last clone or merged memory that had come when it was made.
  ALTER TABLE shares ADD COLUMN clone INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE shares ADD COLUMN lastClone INTEGER NOT NULL DEFAULT 0;
  -- Keyed hashes of the secret values that agents were shown. The opening is 16 bits, for finding one quickly.
  CREATE TABLE seen_secrets (
    entry INTEGER PRIMARY KEY AUTOINCREMENT,
    mark TEXT NOT NULL UNIQUE,
    opening INTEGER NOT NULL,
    length INTEGER NOT NULL
  ) STRICT;`

export const ACCESS_FORMAT: Format = {
  migrations: [[PRIVACY, SHARING].join('\n'), [FORMAT_2, FOLDERS_2, UNSAVED_SCHEMA, TEAMS_2].join('\n')],
  ifDamaged:
    'Nothing is served without it. Run `knos doctor --restore` to bring back its snapshot, or `knos private --reset` to start again.',
}
