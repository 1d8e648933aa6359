import { lead, matchesIn, type Scan } from './scan'
import { matchesOf, movedBy, type Span, spanAtEnd } from './span'
import { isLiteral, isPlaceholder, looksIssued, looksRandom } from './values'

const URL_PASSWORD = lead(['://'], /:\/\/([^\s:/@'"`]{0,128}):([^\s/'"`]{1,256})(?=@[\w[$<{])/y)
/** Go's MySQL driver and Oracle's JDBC driver have no `://`. */
const DRIVER_PASSWORD = lead(
  ['@tcp', '@unix', 'jdbc'],
  /@(?:tcp|unix)\((?<=\w:([^\s:'"`]{1,128})@\w+\()|jdbc:oracle:\w{1,8}:\w{1,64}\/([^\s'"`]{1,128})@/dy,
)
const RPC_KEY = lead(
  ['.infura', '.alchemy'],
  /\.(?:infura\.io\/v3|alchemy\.com\/v2|alchemyapi\.io\/v2)\/([\w-]{20,64})/y,
)

const URL = lead(['://'], /:\/\/[^\s"'`<>]+/y)
/** Where a URL carries a key: as its user, in its query, or as the part of a webhook's path that is not public. */
const KEY_PLACES = new RegExp(
  `(?:${[
    /^:\/\/(?=[\w-]{16,256}(?::[\w-]{0,16})?@(?![\w.]{0,64}sentry\.io))/,
    /[?&;#](?:[\w-]{0,24}[_-])?(?:sig|signature|(?:api|app|access|subscription)?key|(?<!(?:page|next|continuation|sync)[_-])token|secret|auth|jwt|code|appid|sessionid)=/,
    /discord(?:app)?\.com\/api\/(?:v\d+\/)?webhooks\/\d{1,24}\//,
    /\/IncomingWebhook\/|\/bot\/v2\/hook\/|\/with\/key\/|quiknode\.pro\/|rpc\.ankr\.com\/\w{1,32}\//,
    /hooks\.zapier\.com\/hooks\/catch\/|hook\.\w{1,8}\.make\.com\/|hooks\.slack\.com\/\w{1,16}\/(?:[A-Z\d]{1,16}\/){1,3}/,
  ]
    .map(({ source }) => source)
    .join('|')})([\\w.~+%=-]{16,2048})`,
  'gi',
)

/** Returns the passwords in URLs of any scheme, and the keys in signed links and webhooks. */
export function findUrlCredentials(scan: Scan): Span[] {
  return [
    ...findPasswords(scan),
    ...findDriverPasswords(scan),
    ...findNodeKeys(scan),
    ...matchesIn(scan, URL).flatMap(findKeysInLink),
  ]
}

function findPasswords(scan: Scan): Span[] {
  return matchesIn(scan, URL_PASSWORD).flatMap((match) => {
    const [, user, password = ''] = match
    const isStandIn = password.length < 3 || password === user || isPlaceholder(password)
    return isStandIn ? [] : [spanAtEnd(match, password, 'url-password')]
  })
}

function findDriverPasswords(scan: Scan): Span[] {
  const { text } = scan
  return matchesIn(scan, DRIVER_PASSWORD).flatMap(({ indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? indices?.[2] ?? []
    return isLiteral(text.slice(start, end)) ? { start, end, rule: 'url-password' } : []
  })
}

function findNodeKeys(scan: Scan): Span[] {
  return matchesIn(scan, RPC_KEY).flatMap((match) => {
    const key = match[1] ?? ''
    return looksRandom(key) && !isPlaceholder(key) ? spanAtEnd(match, key, 'api-token') : []
  })
}

function findKeysInLink({ 0: url, index }: RegExpExecArray): Span[] {
  const keys = matchesOf(KEY_PLACES, url).filter(([, key = '']) => looksIssued(key))
  return movedBy(
    index,
    keys.map((match) => spanAtEnd(match, match[1] ?? '', 'url-token')),
  )
}
