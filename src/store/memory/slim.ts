import { scrub } from '../scrub'
import { sql } from './sql'
import type { Store } from './store'
import { IS_HISTORY } from './trees'

/** The commits and files that something else rests on, or that git may no longer have. */
const NEEDED = `
  SELECT origin FROM passages WHERE id IN (SELECT passage FROM archive UNION SELECT value FROM json_each(?))
  UNION SELECT origin FROM suggestion_subjects JOIN passages ON seq = passage
  UNION SELECT id FROM origins WHERE kind = 'commit'
    AND ref IN (SELECT sha FROM squashed UNION SELECT ref FROM evidence WHERE kind = 'commit')
  -- A new clone is recognised by it.
  UNION SELECT min(id) FROM origins WHERE kind = 'commit'`

const DROP_SPARE = `
  INSERT INTO purging SELECT seq FROM passages WHERE origin IN spare;
  DELETE FROM journal WHERE passage IN purging;
  DELETE FROM passages WHERE seq IN purging;
  DELETE FROM purging;
  DELETE FROM tree_commits WHERE origin IN spare;
  DELETE FROM tree_files WHERE origin IN spare;
  -- Or each deleted origin would cost a scan of this table.
  CREATE INDEX successes_while_slimming ON successes (origin);
  DELETE FROM origins WHERE id IN spare;
  DROP INDEX successes_while_slimming;
  DROP TABLE spare;`

/** A history keeps its tips, to be recognised by. Without the rest of its mark, it is read again in full. */
const MARK_UNREAD = `
  UPDATE trees SET aim = NULL,
    mark = iif(${IS_HISTORY} AND mark IS NOT NULL, json_object('tips', json(mark -> '$.tips')), NULL);
  DELETE FROM unmerged;
  DELETE FROM state WHERE name GLOB 'read:*' OR name GLOB 'branches:*' OR name GLOB '*branches seen';`

const DROP_INDEXES = `
  INSERT INTO words (words) VALUES ('delete-all');
  INSERT INTO private_words (private_words) VALUES ('delete-all');
  DELETE FROM vocabulary;
  DELETE FROM state WHERE name = 'terms';`

/**
 * Deletes from a copy of a memory what git gives back, its indexes, and who is working on what. `allowed` are
 * the ids of cleared false alarms. Call `ensureIndexed` before the copy is used.
 */
export function slimStore(store: Store, allowed: readonly string[]): void {
  const database = sql(store)
  database.write(() => {
    database.run(
      `CREATE TEMP TABLE spare AS SELECT id FROM origins WHERE kind IN ('commit', 'file') EXCEPT SELECT * FROM (${NEEDED})`,
      JSON.stringify(allowed),
    )
    database.exec(`${DROP_SPARE} ${MARK_UNREAD} ${DROP_INDEXES} DELETE FROM claims; DELETE FROM presence`)
  })
  scrub(database)
}
