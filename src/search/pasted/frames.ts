import { posix } from 'node:path'
import { symbolsNamed, visibleFiles } from '../../store/memory/code-map'
import type { Passage } from '../../store/memory/passage'
import { chunksOfFile } from '../../store/memory/read-passages'
import type { Scope } from '../../store/memory/scope'

/** A place that a trace or a compiler names. */
export type Frame = { path: string; line: number; function?: string | undefined }

/** A path and a line, as in `a.js:3`, `"a.py", line 3`, `a.cs:line 3`, `a.php(3)` and `a.php on line 3`. */
const PLACE =
  /(?<![\w@~.+/\\-])([\w@~.+/\\-]{0,300}\w\.[a-z]\w{0,5})(?:\?\S*?)?(?::|:line |\(|", line | (?:on )?line )(\d{1,7})\b/i
/** `example.com:443` is no file. */
const HOST = /\.(?:com|org|net|io|dev|local|internal)$/
const FUNCTION = [
  /\bat (?:async |new )?([\w$.<>/:]+) ?(?:\[as \w+\] )?\(/,
  /, in ([\w.<>]+)$/,
  /:in [`']([\w#.:?!]+)'/,
  /^([\w$./<]*)@/,
  /\): ([\w\\:>-]+)\(/,
  / in ([\w:]+)(?: \(.*\))? (?:at )?\S+:\d/,
]
/** Rust and Go give the function on the line before. */
export const FUNCTION_ABOVE = /^\s*\d+: +(?:0x\w+ - )?([\w:<>]+?)(?:::h[\da-f]{16})?$|^([\w./*()-]+)\(.*\)$/
const DEPENDENCY =
  /\/(?:node_modules|site-packages|dist-packages|vendor|gems|\.cargo|pkg\/mod|rustc|lib\/python[\d.]*|go\/src)\//

/** Returns the place that a line of a trace names, if it names one. */
export function readFrame(line: string, above: string = ''): Frame | undefined {
  const [, typed, number] = PLACE.exec(line) ?? []
  if (typed === undefined || HOST.test(typed)) return undefined
  const named =
    FUNCTION.map((pattern) => pattern.exec(line)?.[1]).find(Boolean) ??
    FUNCTION_ABOVE.exec(above)?.slice(1).find(Boolean)
  const parts = named?.match(/[\w$]+/g) ?? []
  // The JVM gives a file's folder only as the package of its class.
  const isJvm = /^\w+\.(?:java|kt|scala|groovy)$/.test(typed)
  const path = isJvm ? [...parts.slice(0, -2), typed].join('/') : typed.replaceAll('\\', '/')
  return { path: posix.normalize(path), line: Number(number), function: parts.at(-1) }
}

/** Returns the line less the place that it names. */
export function withoutPlace(line: string): string {
  return line.replace(new RegExp(`${PLACE.source}(?:[:,]\\d+|:in \\S+')?\\)?`, 'gi'), ' ')
}

/** Returns the code that each frame points at, leaving out those that are not in the reader's files. */
export function resolveFrames(scope: Scope, frames: readonly Frame[]): Passage[] {
  if (frames.length === 0) return []
  const byName = new Map<string, string[]>()
  for (const file of visibleFiles(scope))
    byName.set(stemOf(file), [...(byName.get(stemOf(file)) ?? []), file])
  return frames.flatMap((frame) => placeOf(scope, frame, byName.get(stemOf(frame.path)) ?? []) ?? [])
}

/** The trace may be from another machine, another version, or the built copy of a source file. */
function placeOf(scope: Scope, frame: Frame, namesakes: readonly string[]): Passage | undefined {
  const defined = frame.function ? symbolsNamed(scope, frame.function) : []
  const isDependency = DEPENDENCY.test(`/${frame.path}`)
  const fits = namesakes
    .filter((file) => `/${frame.path}`.endsWith(`/${file}`) || `/${file}`.endsWith(`/${frame.path}`))
    // Every package has an index.js.
    .filter((file) => !isDependency || file.includes('/'))
    .sort((a, b) => b.length - a.length)
  const defining = namesakes.filter((file) => defined.some(({ ref }) => ref === file))
  const file =
    fits.find((each) => defining.includes(each)) ??
    (isDependency && frame.function ? undefined : fits[0]) ??
    (isDependency ? undefined : defining[0])
  if (file === undefined) return undefined
  const holds = ({ line, endLine }: Passage): boolean =>
    (line ?? 1) <= frame.line && frame.line <= (endLine ?? 1)
  const definitions = defined.filter(({ ref }) => ref === file)
  const hasMoved = definitions.length > 0 && !(fits.includes(file) && definitions.some(holds))
  const chunk = hasMoved ? undefined : chunksOfFile(scope, file).find(holds)
  return chunk ? { ...chunk, ...around(chunk, frame.line) } : definitions[0]
}

const LINES_AROUND = 4

function around({ text, line }: Passage, at: number): Pick<Passage, 'text' | 'line'> {
  const first = Math.max(line ?? 1, at - LINES_AROUND)
  const lines = text.split('\n').slice(first - (line ?? 1), at + LINES_AROUND + 1 - (line ?? 1))
  return { text: lines.join('\n'), line: first }
}

function stemOf(path: string): string {
  return posix.basename(path).replace(/\.\w+$/, '')
}
