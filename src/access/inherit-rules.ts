import ignore from 'ignore'
import type { OuterRules } from '../store/access/rules'

/** The rule that stands for a whole repo being marked from outside. */
export const EVERYTHING = '**'

/** Returns an enclosing repo's rules as they read from inside the inner repo. */
export function inheritRules({ place, patterns, followed }: OuterRules): string[] {
  const marks = (rules: readonly string[], path: string): boolean =>
    ignore({ ignorecase: true, allowRelativePaths: true }).add(rules).ignores(`${path}/`)
  const moved = followed
    .filter(([, marked]) => marks(patterns, marked))
    .map(([path]) => `/${path.replace(/[*?[\]\\]/g, '\\$&')}`)
  const all = [...moved, ...patterns]
  if (marks(all, place)) return [EVERYTHING]

  /** Returns what is left of a pattern's segments once they have matched the folders, in each way that they can. */
  const below = (segments: readonly string[], folders: readonly string[]): string[] => {
    const [segment, ...rest] = segments
    const [folder, ...deeper] = folders
    if (!segment) return []
    if (folder === undefined) return [`/${segments.join('/')}`]
    if (segment === '**') return [...below(rest, folders), ...below(segments, deeper)]
    return marks([`/${segment}`], folder) ? below(rest, deeper) : []
  }
  return all.flatMap((pattern) => {
    const [, negation = '', body = ''] = /^(!?)(.*)$/s.exec(pattern) ?? []
    // With no slash before its end, a pattern applies at every depth.
    if (!/\/./.test(body)) return [pattern]
    return below(body.replace(/^\//, '').split('/'), place.split('/')).map((rest) => negation + rest)
  })
}
