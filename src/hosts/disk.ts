import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from 'node:fs'
import { dirname, sep } from 'node:path'
import { decodeBytes } from '../text/decode'
import { type Json, parseObject } from './json'

export type Entry = { name: string; path: string; isFolder: boolean }

/** Returns what a folder holds, by name, or nothing if it cannot be listed. */
export function entries(folder: string): Entry[] {
  let found: Dirent[]
  try {
    found = readdirSync(folder, { withFileTypes: true })
  } catch {
    return []
  }
  return found
    .map((entry) => {
      // `join` would normalise each of thousands of paths, on every question.
      const path = `${folder}${sep}${entry.name}`
      const target = entry.isSymbolicLink() ? statOf(path) : entry
      return { name: entry.name, path, isFolder: target?.isDirectory() ?? false }
    })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
}

/** Returns the paths of the folders in a folder. */
export function folders(folder: string): string[] {
  return entries(folder).flatMap(({ path, isFolder }) => (isFolder ? [path] : []))
}

/** Returns the files with a matching name, looking up to `depth` folders down, shallower ones first. */
export function filesIn(folder: string, pattern: RegExp, depth = 0): string[] {
  const found = entries(folder)
  const here = found.filter(({ name, isFolder }) => !isFolder && pattern.test(name)).map(({ path }) => path)
  if (depth === 0) return here
  return here.concat(
    found.flatMap(({ path, isFolder }) => (isFolder ? filesIn(path, pattern, depth - 1) : [])),
  )
}

/** Returns a path's status, or undefined if it has none for any reason. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Returns the path if it exists, or else the nearest folder above it that does. */
export function nearestExisting(path: string): string {
  return statOf(path) || dirname(path) === path ? path : nearestExisting(dirname(path))
}

/** Returns a value that changes when the file does. A live database may change only in its WAL. */
export function fileStamp(file: string): string {
  const stamp = (stats?: Stats): string => (stats?.size ? `${stats.size}@${stats.mtimeMs}` : '')
  return stamp(statOf(file)) + (file.endsWith('db') ? stamp(statOf(`${file}-wal`)) : '')
}

/** Returns the text of a small file, or '' if it cannot be read. */
export function readSmallText(file: string): string {
  try {
    return decodeBytes(readFileSync(file))
  } catch {
    return ''
  }
}

/** Returns the object in a small JSON file, or an empty one. */
export function readSmallJson(file: string): Json {
  return parseObject(readSmallText(file)) ?? {}
}
