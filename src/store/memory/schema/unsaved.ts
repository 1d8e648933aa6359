const note = (table: string, event: string, id: string, when: string = 'true'): string => `
  CREATE TRIGGER ${table}_notes_${event.split(' ')[0]?.toLowerCase()} AFTER ${event} ON ${table} WHEN ${when}
  BEGIN INSERT INTO unsaved ${id}; END;`

const idOf = (seq: string): string => `SELECT id FROM passages WHERE seq = ${seq}`

/** Returns SQL for the id under which a row of instructions is saved. */
export const instructionsId = (row: string): string =>
  `'instructions:' || ${row}.local || ':' || ${row}.scope`

/** The ids of the facts, archive entries and settings that have changed since the snapshot was saved. */
export const UNSAVED_SCHEMA = [
  'CREATE TABLE unsaved (id TEXT NOT NULL) STRICT;',
  note('journal', 'INSERT', idOf('NEW.passage'), "NEW.kind = 'fact'"),
  note('journal', 'DELETE', idOf('OLD.passage'), "OLD.kind = 'fact'"),
  note('facts', 'UPDATE OF kind, approved, pending', idOf('NEW.passage')),
  ...['evidence', 'look_alikes', 'notes'].flatMap((table) => [
    note(table, 'INSERT', idOf('NEW.fact')),
    note(table, 'DELETE', idOf('OLD.fact')),
  ]),
  note('archive', 'INSERT', 'VALUES (NEW.passage)'),
  note('archive', 'UPDATE', 'VALUES (NEW.passage)'),
  note('archive', 'DELETE', 'VALUES (OLD.passage)'),
  note('instructions', 'INSERT', `VALUES (${instructionsId('NEW')})`),
  note('instructions', 'DELETE', `VALUES (${instructionsId('OLD')})`),
  note('state', 'INSERT', 'VALUES (NEW.name)', "NEW.name = 'sessions'"),
].join('')
