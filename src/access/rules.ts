import ignore from 'ignore'
import type { StoredRules } from '../store/access/rules'
import type { ExtraRules } from '../store/memory/hidden-by'
import { type Judge, MARKED_BY_HAND, PRIVATE_BY_DEFAULT, type Privacy, PUBLIC } from '../store/memory/privacy'
import { EVERYTHING, inheritRules } from './inherit-rules'

export const DEFAULT_RULES: readonly string[] = [
  ...['.env', '.env.*', '!.env.example', '!.env.sample', '!.env.template'],
  ...['*.pem', '*.key', '*.p12', '*.pfx', '*.keystore', 'id_rsa*', 'id_ed25519*', 'id_ecdsa*'],
  ...['.ssh', '.aws', '.gnupg', '.netrc', '.npmrc', '.pypirc', '.git-credentials'],
  ...['credentials', 'credentials.json', '*.tfstate', '*.tfvars'],
  ...['json', 'yaml', 'yml', 'toml', 'env'].map((extension) => `secrets.${extension}`),
]

/** The private rules, ready to judge paths and text. */
export type Rules = Judge & {
  /** Returns the rule that makes a path private, if one does. */
  ruleFor(path: string): string | undefined
  /** Returns the path that the owner marked, if `path` is it or another name of it. */
  markedAs(path: string): string | undefined
}

/** What may stand between spaces, quotes and punctuation in prose, and be a path. */
const PATH_LIKE = /[^\s"'`<>()[\]{},;:=*|?!#]+/g
const LONGEST_NAMED_PATH = 500

/** Returns the default rules together with the owner's. */
export function createRules(stored: StoredRules): Rules {
  // An outer repo's exemptions undo only its marks, never a default here.
  const inherited = stored.outer.flatMap(inheritRules)
  const byHand = matcher([...inherited, ...stored.patterns])
  const byAny = matcher([...DEFAULT_RULES, ...stored.patterns])
  const moved = new Map(
    stored.followed
      .filter(([, marked]) => byHand(marked))
      .map(([path, marked]) => [path.toLowerCase(), marked]),
  )

  const isExempt = matcher(
    stored.patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)),
  )
  const movedFrom = (path: string): string | undefined => {
    const segments = moved.size > 0 ? path.toLowerCase().split('/') : []
    const marked = segments.map((_, end) => moved.get(segments.slice(0, end + 1).join('/'))).find(Boolean)
    return marked && !isExempt(path) ? marked : undefined
  }
  const markedAs = (path: string): string | undefined => (byHand(path) ? path : movedFrom(path))
  const privacyOf = (path: string): Privacy =>
    markedAs(path) ? MARKED_BY_HAND : byAny(path) ? PRIVATE_BY_DEFAULT : PUBLIC
  const marks = [...inherited, ...stored.patterns].filter((pattern) => !pattern.startsWith('!'))
  return {
    path: privacyOf,
    markedAs,
    ruleFor: (path) => byAny(path) ?? byHand(markedAs(path) ?? ''),
    // In a repo that is marked whole, so is what rests on no path.
    namesMarkedPath: inherited.includes(EVERYTHING)
      ? () => true
      : marks.length > 0
        ? nameFinder(
            marks,
            [...moved.keys()].filter(movedFrom).map((path) => (/[./]/.test(path) ? path : `${path}/`)),
            (path) => Boolean(byHand(path)),
          )
        : undefined,
    allowed: new Set(stored.allowed),
  }
}

/** Returns the rules that hold where there is no project. */
export function defaultRules(): Rules {
  return createRules({ patterns: [], outer: [], followed: [], allowed: [] })
}

/** Returns a team's rules, ready to apply on top of an owner's own; undefined if there are none. */
export function teamRules(text: string | undefined): ExtraRules | undefined {
  if (!text) return undefined
  const { markedAs, namesMarkedPath } = createRules({
    patterns: text.split('\n'),
    outer: [],
    followed: [],
    allowed: [],
  })
  return {
    hides: (path) => markedAs(path) !== undefined,
    isNamedIn: (words) => Boolean(namesMarkedPath?.(words)),
  }
}

/** Returns a function that gives the last of the patterns to match a path. */
export function matcher(patterns: readonly string[]): (path: string) => string | undefined {
  let rules: ignore.Ignore | undefined
  let asked = 0
  return (path) => {
    // Made anew now and then, because the library remembers every path that it is asked about.
    if (!rules || ++asked % 100_000 === 0)
      rules = ignore({ ignorecase: true, allowRelativePaths: true }).add(patterns)
    // A path outside the repo still meets the rules that are not anchored, such as `.ssh`.
    const relative = path.replace(/^\/+/, '../').replace(/\/$/, '')
    if (!relative || relative === '.') return undefined
    // A fact or claim may rest on a folder, and nothing here says whether a path is one.
    const asFile = rules.test(relative)
    const { ignored, rule } = asFile.ignored || asFile.unignored ? asFile : rules.test(`${relative}/`)
    return ignored ? (rule?.pattern ?? patterns.at(-1)) : undefined
  }
}

/** Returns a function that says whether a text names a marked path, in any spelling of its separators. */
function nameFinder(
  marks: readonly string[],
  moved: readonly string[],
  isMarked: (path: string) => boolean,
): (text: string) => boolean {
  // Literal rules are looked for as text, since they may hold spaces. A bare folder name is just a word.
  const literals = marks
    .filter((mark) => !/(?<!\\)[*?[]/.test(mark))
    .map((mark) =>
      mark
        .replace(/\\(.)/g, '$1')
        .replace(/^\//, '')
        .replace(/^(.+\/.+)\/$/, '$1'),
    )
    .filter((literal) => isMarked(literal))
  const needles = [...literals, ...moved].map(
    (name) => name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&') + (name.endsWith('/') ? '' : '(?![\\w-]|\\.\\w)'),
  )
  const literal = needles.length > 0 ? new RegExp(`(?<![\\w-])(?:${needles.join('|')})`, 'i') : undefined
  const hasPatterns = literals.length < marks.length

  const isNamed = (token: string): boolean => {
    const segments = token.replace(/\.+$/, '').split('/').filter(Boolean)
    const tails = segments.map((_, from) => segments.slice(from).join('/'))
    return tails.some((tail) => /[./]/.test(tail) && isMarked(tail))
  }
  return (text) => {
    const spelled = text.normalize().replace(/\\+/g, '/')
    if (literal?.test(spelled)) return true
    const tokens = hasPatterns ? new Set(spelled.match(PATH_LIKE)) : []
    return [...tokens].some(
      (token) => token.length <= LONGEST_NAMED_PATH && /[./]./.test(token) && isNamed(token),
    )
  }
}
