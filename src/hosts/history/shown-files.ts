import { stripVTControlCharacters } from 'node:util'
import type { Touch } from './history'
import { topsOf, touchIfFiles } from './named-files'
import { reading, type Scene, touch } from './scene'

// Tools print a file's name beside its content in a few ways. A name on its own, as in a listing, is not one.

const LINE_CHARACTERS = 1200
/** What a host's reader puts before each line, when the output was saved to a file and read from there. */
const LINE_NUMBER = /^ *\d+(?:→|\t)|^Output: /
/** `path:12:text`, which nothing but a file is taken to look like. */
const NUMBERED_MATCH = /^((?:[\w.@+-]+\/)+[\w.@+-]+):\d+:./
/** `path:text` and `path:12:text`, also after a revision, as `git grep` has it. */
const MATCH = /^((?:[a-z]:[\\/])?[^\s:][^:]*):(?:([^\s:][^:]*):)?./i
/** The line number in `path-12-text`, a line near a match. */
const NEAR_MATCH = /-\d+-/g
/** A line of content under a heading that names its file. */
const UNDER_HEADING = /^\s*(?:Line |L)?\d+[:-]/
const TITLES = [
  /^==> (.+) <==$/,
  /^--- (.+) ---$/,
  /^[\s│]*File: (.+)$/,
  /^\s*--> (.+):\d+:\d+$/,
  /^\s*File "(.+)", line \d+/,
  /^\{"type":"match","data":\{"path":\{"text":"([^"]+)"/,
]
/** Most of what stands before a colon is not worth a look at the disk. */
const CODE_OR_PROSE = /^\s|^\/[/*]|["`;<>=|*{}]|^[^./]*\s[^./]*$/
const DIFF_SIDE = /^(?:---|\+\+\+) ("[^"]+"|[^\t]+)/

/** Returns the files of which an output shows some content. Its relative paths start from one of the folders. */
export function shownFiles(
  scene: Scene,
  output: string,
  folders: readonly string[],
  isCount = false,
): Touch[] {
  const lines = stripVTControlCharacters(output)
    .split(/\r?\n/)
    .map((line) => line.slice(0, LINE_CHARACTERS).replace(LINE_NUMBER, ''))
  const names = new Set<string>()
  const sure = new Set<string>()
  const diffed = new Set<string>()
  for (const [at, line] of lines.entries()) {
    const next = lines[at + 1] ?? ''
    if (line.startsWith('--- ') && next.startsWith('+++ '))
      for (const side of [line, next]) diffed.add(unquoted(DIFF_SIDE.exec(side)?.[1] ?? ''))
    if (isCount && /^[^:]+:\d+$/.test(line)) continue
    sure.add(NUMBERED_MATCH.exec(line)?.[1] ?? '')
    for (const name of namesIn(line, next).map(unquoted)) if (!CODE_OR_PROSE.test(name)) names.add(name)
  }
  diffed.delete('/dev/null')
  return [...matched(scene, names, sure, folders), ...inDiffs(scene, diffed, folders)]
}

function namesIn(line: string, next: string): string[] {
  if (!/:|-\d|^==>|^---/.test(line) && !UNDER_HEADING.test(next)) return []
  return [
    ...(MATCH.exec(line)?.slice(1) ?? []),
    ...[...line.matchAll(NEAR_MATCH)].slice(0, 3).map(({ index }) => line.slice(0, index)),
    ...TITLES.map((title) => title.exec(line)?.[1]),
    UNDER_HEADING.test(next) && !UNDER_HEADING.test(line) ? line.trim().replace(/:$/, '') : '',
  ].flatMap((name) => name || [])
}

function matched(scene: Scene, names: Set<string>, sure: Set<string>, folders: readonly string[]): Touch[] {
  return [...names].flatMap((name) => {
    const touches = touchIfFiles(scene, [name], folders)
    const isGone = sure.has(name) && touches.every(({ doubtful }) => doubtful)
    return isGone ? [...touch(scene, reading([name]), folders[0]), ...touches] : touches
  })
}

/** git names a file from the top of the worktree, after a prefix such as `a/`. Other tools do neither. */
function inDiffs(scene: Scene, sides: Set<string>, folders: readonly string[]): Touch[] {
  const tops = sides.size > 0 ? folders.flatMap(topsOf) : []
  return [...sides].flatMap((side) => {
    const name = side.replace(/^[abciow]\//, '')
    const fromTop = touchIfFiles(scene, [name], tops)
    if (fromTop.some(({ doubtful }) => !doubtful) && name !== side) return fromTop
    const others = touchIfFiles(scene, [name, side], folders)
    const isFound = [...fromTop, ...others].some(({ doubtful }) => !doubtful)
    return [...fromTop, ...others, ...(isFound ? [] : touch(scene, reading([name]), tops[0]))]
  })
}

/** git quotes a name that is not plain ASCII, and spells its bytes in octal. */
function unquoted(name: string): string {
  if (!/^".+"$/.test(name)) return name
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : code,
    )
  return Buffer.from(bytes, 'latin1').toString()
}
