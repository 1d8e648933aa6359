import { counted } from '../../text/phrases'
import type { Database } from '../database'
import { type Keeper, type Row, readSnapshot, saveSnapshot, writeSnapshot } from '../snapshot-file'
import { instructionsId } from './schema/unsaved'
import { sql } from './sql'
import type { Store } from './store'
import { hasPassage } from './write-passages'

/** A fact with all that no reading of the repo would give back. Other facts are named by id. */
export type SavedFact = {
  text: string
  at: number
  paths: string[]
  /** The turn that it was distilled from. */
  within: string | null
  clone?: number
  row: Row & { kind: string; about: string | null; key: string | null }
  writings: { at: number; author: string }[]
  evidence: Row[]
  notes: Row[]
  lookAlikes: string[]
  corrects?: string[]
}

/** A fact, any other passage that was ever forgotten, or a setting. With no part, it has been erased. */
export type SavedPassage = {
  id: string
  fact?: SavedFact | undefined
  setting?: { table: string; row: Row } | undefined
  archive: (Row & { successor: string | null })[]
}

/** What the owner has set, by table: instructions for the brief, and that agent histories are to stay unread. */
const SETTINGS = {
  instructions: `SELECT ${instructionsId('i')} AS id, * FROM instructions i`,
  state: "SELECT name AS id, * FROM state WHERE name = 'sessions' AND value = 'false'",
}

const EVERY_ID = [
  'SELECT p.id FROM facts f JOIN passages p ON p.seq = f.passage',
  'SELECT passage FROM archive',
  ...Object.values(SETTINGS).map((rows) => `SELECT id FROM (${rows})`),
].join(' UNION ')

/** Returns every fact, archive entry and setting in a memory, with no gate: for the store's own upkeep only. */
export function everythingToSave(store: Store): SavedPassage[] {
  return MEMORY_KEEPER.everything(sql(store)) as SavedPassage[]
}

export const MEMORY_KEEPER: Keeper = {
  everything: (database) => database.values<string>(EVERY_ID).map((id) => savedPassage(database, id)),
  entry: savedPassage,
}

/** Returns what a memory's snapshot holds, less what was erased. */
export function savedPassages(path: string): SavedPassage[] {
  return readSnapshot<SavedPassage>(path).filter(
    ({ fact, setting, archive }) => fact || setting || archive.length > 0,
  )
}

/** Returns what the snapshot has and the memory lacks. */
export function lostPassages(store: Store): SavedPassage[] {
  const database = sql(store)
  const known = new Set(database.values<string>(`${EVERY_ID} UNION SELECT id FROM unsaved`))
  return savedPassages(database.path).filter(({ id }) => !known.has(id))
}

/** Rewrites the snapshot without replaced lines, erased passages or purged text. */
export function scrubSnapshot(store: Store, isPurged: (text: string) => boolean): void {
  const database = sql(store)
  database.write(() => {
    saveSnapshot(database, MEMORY_KEEPER)
    // A lost fact goes with its turn, as it would have in the memory.
    const isErased = ({ id, fact }: SavedPassage): boolean =>
      fact !== undefined &&
      (isPurged(fact.text) ||
        (fact.within !== null && !hasPassage(store, id) && !hasPassage(store, fact.within)))
    writeSnapshot(
      database.path,
      savedPassages(database.path).filter((saved) => !isErased(saved)),
    )
  })
}

function savedPassage(database: Database, id: string): SavedPassage {
  const archive = database.all<SavedPassage['archive'][number]>(
    `SELECT a.*, (SELECT id FROM passages WHERE seq = a.successor) AS successor FROM archive a
     WHERE a.passage = ? ORDER BY a.entry`,
    id,
  )
  return { id, fact: savedFact(database, id), setting: savedSetting(database, id), archive }
}

function savedSetting(database: Database, id: string): SavedPassage['setting'] {
  for (const [table, rows] of Object.entries(SETTINGS)) {
    const row = database.get<Row>(`SELECT * FROM (${rows}) WHERE id = ?`, id)
    if (row) return { table, row }
  }
  return undefined
}

function savedFact(database: Database, id: string): SavedFact | undefined {
  const found = database.get<{
    seq: number
    origin: number
    at: number
    text: string
    within: string | null
  }>(
    `SELECT p.seq, p.origin, p.at, p.within, j.text FROM passages p JOIN journal j ON j.passage = p.seq
     WHERE p.id = ? AND p.kind = 'fact'`,
    id,
  )
  if (!found) return undefined
  const { seq, origin, at, text, within } = found
  return {
    text,
    at,
    within,
    clone: database.value<number>('SELECT clone FROM origins WHERE id = ?', origin) ?? 0,
    paths: database.values(
      'SELECT t.path FROM origin_paths op JOIN paths t ON t.id = op.path WHERE op.origin = ?',
      origin,
    ),
    row: database.get('SELECT * FROM facts WHERE passage = ?', seq) as SavedFact['row'],
    writings: database.all('SELECT at, author FROM journal WHERE passage = ? ORDER BY entry', seq),
    evidence: database.all('SELECT * FROM evidence WHERE fact = ?', seq),
    notes: database.all('SELECT * FROM notes WHERE fact = ?', seq),
    corrects: database.values('SELECT target FROM corrections WHERE fact = ?', seq),
    lookAlikes: database.values(
      'SELECT p.id FROM look_alikes l JOIN passages p ON p.seq = l.other WHERE l.fact = ?',
      seq,
    ),
  }
}

/** Returns "3 facts and 1 archive entry", or '' for none. */
export function describePassages(passages: readonly SavedPassage[]): string {
  const facts = passages.filter(({ fact }) => fact).length
  const settings = passages.filter(({ setting }) => setting).length
  const others = passages.length - facts - settings
  return [
    facts > 0 && counted(facts, 'fact'),
    others > 0 && counted(others, 'archive entry', 'archive entries'),
    settings > 0 && counted(settings, 'setting'),
  ]
    .filter(Boolean)
    .join(' and ')
}
