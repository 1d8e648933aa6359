const note = (table: string, event: string): string => `
  CREATE TRIGGER ${table}_notes_${event.toLowerCase()} AFTER ${event} ON ${table}
  BEGIN INSERT INTO unsaved VALUES ('${table}'); END;`

/** The tables that have changed since the snapshot was saved. */
export const UNSAVED_SCHEMA = [
  'CREATE TABLE unsaved (id TEXT NOT NULL) STRICT;',
  ...['rules', 'followed', 'allowed', 'purged', 'shares'].map((table) => note(table, 'INSERT')),
  ...['rules', 'followed', 'allowed'].map((table) => note(table, 'DELETE')),
].join('')
