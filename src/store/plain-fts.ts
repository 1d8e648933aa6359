import { type Connection, openSqlite, type Statement } from './sqlite'

/** The baseline that knos is measured against: FTS5 with Porter stems, an OR of the question's words, and BM25. */
export class PlainFts {
  readonly #db: Connection
  readonly #search: Statement

  /** `path` keeps the index on disk, as knos's is. */
  constructor(texts: Iterable<string>, path: string = ':memory:') {
    this.#db = openSqlite(path)
    this.#db.exec("CREATE VIRTUAL TABLE plain USING fts5(text, tokenize = 'porter unicode61')")
    const insert = this.#db.prepare('INSERT INTO plain (rowid, text) VALUES (?, ?)')
    this.#db.transaction(() => {
      let position = 0
      for (const text of texts) insert.run(position++, text)
    })()
    this.#db.exec("INSERT INTO plain (plain) VALUES ('optimize')")
    this.#search = this.#db
      .prepare('SELECT rowid FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT ?')
      .pluck()
  }

  /** Returns the positions of the best texts. */
  search(question: string, limit: number): number[] {
    const words = question.match(/[\p{L}\p{N}]+/gu) ?? []
    if (words.length === 0) return []
    return this.#search.all(words.map((word) => `"${word}"`).join(' OR '), limit) as number[]
  }

  close(): void {
    this.#db.close()
  }
}
