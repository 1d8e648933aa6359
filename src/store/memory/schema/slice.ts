import type { Format } from '../../migrate'
import { MEMORY_FORMAT } from './format'

const SLICE = `
  -- What the owner calls each origin.
  CREATE TABLE items (key TEXT PRIMARY KEY, digest TEXT NOT NULL, origin INTEGER NOT NULL UNIQUE) STRICT;
  CREATE TABLE signed_facts (passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE, signed TEXT NOT NULL) STRICT;
  -- Its owner has it all, so a slice keeps no snapshot.
  CREATE TRIGGER nothing_is_unsaved BEFORE INSERT ON unsaved BEGIN SELECT RAISE(IGNORE); END;`

/** A slice is a memory with a little more, so that one gate reads both. Slices began with format 2. */
export const SLICE_FORMAT: Format = {
  migrations: MEMORY_FORMAT.migrations.map((script, from) => (from === 1 ? script + SLICE : script)),
  ifDamaged: 'Delete it. Its owner will send it again.',
}
