import { heldBy, type Label } from './labels'
import { lead, matchesIn, type Scan } from './scan'
import { type Span, type Value, valueAt, valuesAfter } from './span'
import { isLiteral, looksIssued, looksMadeOfWords, looksMixed } from './values'

/** `IDENTIFIED BY`, `WITH PASSWORD` and `SET PASSWORD`, in the dialects of the common databases. */
const IDENTIFIED = lead(['identified'], /identified (?:with \w{1,40} )?by (?:password )?/iy)
const SQL_PASSWORD = lead(
  ['password'],
  /password(?:(?<=(?:with|login|encrypted|(?:user|role) \S{1,64}) password) ?=? ?[NE]?(?=')|(?<=set password) (?:for \S{1,128} )?= ?(?:password\()?)/iy,
)
/** A name and its value as two arguments, two attributes or two lines: Kubernetes, .NET, PHP and Terraform write them so. */
const PAIR =
  /(?:["']\]? ?[,=] ?(?=["'])|["']?,?\s{1,40}"?value"? ?[:=] ?|" \{[^{}]{0,200}?default {1,20}= )/iy
/** A user and then a password, as arguments. */
const SIGN_IN = lead(
  [`[([]["']`],
  /[([](["'])(?<=(?:login|auth|authenticate|credentials?)(?: ?[=:] ?)?..)[^\n"']{1,128}\1, ?(?=["'])/iy,
)
/** A line of `.pgpass`, and a private key in a kubeconfig. */
const PGPASS = lead([':[56]4', ':*:'], /:(?:[56]43\d|\*):[\w*-]{1,64}:[\w-]{1,64}:/y)
const KUBECONFIG = lead(['key'], /key(?:-data(?<=client-key-data)|(?<=tls\.key))"?: /y)

/** Returns the credentials that SQL, a call or a config file gives by position and not by assignment. */
export function findSecretsInCode(scan: Scan, labels: readonly Label[]): Span[] {
  const { text } = scan
  return [
    ...valuesAfter(matchesIn(scan, IDENTIFIED), 'password', isSqlPassword),
    ...(labels.some(({ isPassword }) => isPassword)
      ? valuesAfter(matchesIn(scan, SQL_PASSWORD), 'password', isSqlPassword)
      : []),
    ...labels.flatMap((label) => findPaired(text, label)),
    ...valuesAfter(
      matchesIn(scan, SIGN_IN),
      'password',
      ({ text }) => looksMixed(text) || looksMadeOfWords(text, 3),
    ),
    ...valuesAfter(matchesIn(scan, PGPASS), 'password', ({ text }) => isLiteral(text)),
    ...valuesAfter(matchesIn(scan, KUBECONFIG), 'private-key', ({ text }) => looksIssued(text)),
  ]
}

/** "Identified by" is also English, so a statement about a user must lead up to it. */
function isSqlPassword({ text, quoted }: Value, { 0: opening, index, input }: RegExpExecArray): boolean {
  const statement = input.slice(Math.max(0, index - 200), index) + opening
  if (/^identified/i.test(opening) && !/(?:create|alter) (?:user|role)|grant /i.test(statement)) return false
  return quoted ? isLiteral(text) : looksMixed(text) || looksMadeOfWords(text, 3)
}

function findPaired(text: string, label: Label): Span[] {
  PAIR.lastIndex = label.end
  const link = PAIR.exec(text)?.[0]
  const value = link && valueAt(text, label.end + link.length)
  if (!link || !value) return []
  const name = /[\w.-]*$/.exec(text.slice(Math.max(0, label.start - 24), label.start))?.[0] + label.word
  const held = /^(?:key|pass)$/i.test(name) ? undefined : heldBy(name)
  // A list of field names also has two strings side by side, so there a plain word is not enough.
  const isChosen = looksMixed(value.text) || looksMadeOfWords(value.text, /value|default/i.test(link) ? 1 : 3)
  if (!held || !(looksIssued(value.text) || (held === 'password' && isChosen))) return []
  return [{ start: value.start, end: value.end, rule: held === 'password' ? held : 'assigned-secret' }]
}
