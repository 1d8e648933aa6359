import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'

/** Returns the records of a JSON array or JSON Lines file, gzipped or not. */
export function readRecords<Item>(path: string): Item[] {
  const bytes = readFileSync(path)
  const text = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().trim()
  return text.startsWith('[') ? JSON.parse(text) : text.split('\n').map((line) => JSON.parse(line))
}
