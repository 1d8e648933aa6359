import { findCredentials } from './find-credentials'
import { heldBy } from './labels'
import { matchesOf } from './span'
import { isLiteral, looksIssued, looksMadeOfWords } from './values'

/** A variable as `env`, `export -p`, a `.env` file, a diff or `grep` shows it, perhaps after a line number. */
const VARIABLE =
  /(?<![\w.-])([A-Z][A-Z\d_]{0,79}) ?= ?(?:"([^\n"]{1,4096})"|'([^\n']{1,4096})'|(\S{1,4096}))/g
const PUBLIC_NAME = /PUBLI[CS]|(?:^|_)(?:ID|SHA|HASH|COMMIT|VERSION|DIGEST|ADDRESS|PATH|DIR|SOCK|COLORS)$/
const SHORTEST = 6

/**
 * Returns the distinct secret values in a text such as the output of `env`, for knowing them again where they have
 * no label. A value that is an everyday word is left out, since it would be known again everywhere.
 */
export async function findSecretValues(text: string): Promise<string[]> {
  const found = (await findCredentials(text)).flatMap(({ start, end, rule }) => {
    const value = text.slice(start, end)
    return rule.startsWith('url-') ? [value, unescaped(value)] : value
  })
  const variables = text.includes('=') ? matchesOf(VARIABLE, text) : []
  const assigned = variables.flatMap(([, name = '', double, single, bare]) => {
    const value = double ?? single ?? bare ?? ''
    return holdsSecret(name, value) ? value : []
  })
  return [...new Set([...found, ...assigned])].filter(
    (value) => value.length >= SHORTEST && (!/^[A-Z]?[a-z]+$/.test(value) || looksMadeOfWords(value, 1)),
  )
}

/** Among variables, a value that looks issued is a secret under any name. */
function holdsSecret(name: string, value: string): boolean {
  if (PUBLIC_NAME.test(name)) return false
  if (heldBy(name) === 'password' || name.endsWith('SECRET'))
    return isLiteral(value) && !/^[.~]{0,2}\/[\w./-]*$/.test(value)
  return looksIssued(value) && (heldBy(name) === 'key' || /^(?=.*[a-z])(?=.*[A-Z])[\w+/=-]{20,}$/.test(value))
}

function unescaped(value: string): string {
  return value.replace(/%([2-7][\da-f])/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  )
}
