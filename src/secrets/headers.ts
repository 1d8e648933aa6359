import { lead, matchesIn, type Scan } from './scan'
import { matchesOf, movedBy, type Span, spanAtEnd, valuesAfter } from './span'
import { isLiteral, isPlaceholder, looksIssued, looksRandom } from './values'

const BEARER = lead(
  ['bearer', 'auth'],
  /(?:[Bb]earer|[Aa]uthorization["']?: ?["']?(?:Basic|[Tt]oken)) ([\w.~+/=-]{16,4096})/y,
)
/** Any scheme or none. Docker and npm keep the same header's value under `auth`. */
const AUTHORIZATION = lead(['auth'], /auth(?:orization)?\\?["']?\]? ?[:=,] ?(?:\\?["'])?(?:[a-z-]{3,12} )?/iy)
const COOKIES = lead(
  ['cookie', '--cookie', 'curl'],
  /(?:cookie["']?[:=]|--cookie|curl [^\n]{0,200}? -b) ?["']?([^\n"']{1,4096})/iy,
)
const COOKIE = /(?:^|[\s;])([\w.-]{1,64})=([^\s;]+)/g
const SIGN_IN_COOKIE = /sess|sid|auth|token|jwt|login|remember|identity|secure|clearance/i

/** Returns what an `Authorization` header carries, and the cookies that keep someone signed in. */
export function findHeaderCredentials(scan: Scan): Span[] {
  const bearers = matchesIn(scan, BEARER).flatMap((match) => {
    const token = match[1] ?? ''
    // "Bearer" also starts ordinary sentences.
    return looksRandom(token) && !isPlaceholder(token) ? spanAtEnd(match, token, 'api-token') : []
  })
  const others = valuesAfter(
    matchesIn(scan, AUTHORIZATION),
    'api-token',
    ({ text }) => looksIssued(text) || isBasicLogin(text),
  )
  return [...bearers, ...others, ...matchesIn(scan, COOKIES).flatMap(findSessions)]
}

/** `user:password` in base64 may be too short to look random. */
function isBasicLogin(value: string): boolean {
  if (!/^[A-Za-z\d+/]{10,}={0,2}$/.test(value)) return false
  const password = /^[\w.@-]+:([ -~]+)$/.exec(Buffer.from(value, 'base64').toString('latin1'))?.[1]
  return password !== undefined && isLiteral(password)
}

function findSessions(header: RegExpExecArray): Span[] {
  const cookies = header[1] ?? ''
  const sessions = matchesOf(COOKIE, cookies)
    .filter(([, name = '', value = '']) => SIGN_IN_COOKIE.test(name) && looksIssued(value))
    .map((match) => spanAtEnd(match, match[2] ?? '', 'session-cookie'))
  return movedBy(header.index + header[0].length - cookies.length, sessions)
}
