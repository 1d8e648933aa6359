import { stripVTControlCharacters } from 'node:util'

const LINES = 8
const LINE_CHARACTERS = 300
/** A test runner prints its failures last, so of a very long output it is the end that is searched. */
const SEARCHED_CHARACTERS = 200_000

/** How tools begin the report of a failure, surest first. A test that passes may have "error" in its name. */
const SIGNS = [
  /^\s*(?:[1-9]\d* failing\b|(?:--- )?FAIL(?:ED)?\b|not ok \d|[✖✗×●] |E {3}|(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?:|(?:fatal|error|panic)(?:\[[\w-]+\])?:)|\bpanicked at\b|: (?:fatal )?error\b/,
  /^(?!\s*(?:[✓✔√]|ok\b|PASS\b)).*\b(?:errors?|ERR|fail(?:ed|ure|s)?|fatal|cannot|denied|not found|no such)\b/i,
]

/** Returns the first lines of an output that tell what went wrong, or its last if none seems to. */
export function errorLines(output: string): string {
  const lines = stripVTControlCharacters(output.slice(-SEARCHED_CHARACTERS))
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, LINE_CHARACTERS).trimEnd())
    .filter(Boolean)
  const first = SIGNS.map((sign) => lines.findIndex((line) => sign.test(line))).find((at) => at >= 0)
  return (first === undefined ? lines.slice(-LINES) : lines.slice(first, first + LINES)).join('\n')
}
