const PLAIN = /^[\w@+:./-]+$/

/** Returns a word as a POSIX shell must be given it. */
export function quotePosix(word: string): string {
  return PLAIN.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}

/**
 * Returns an absolute path or a plain word in a spelling that PowerShell and Git Bash read alike. The drive
 * stays outside the quotes, because PowerShell takes a command that opens with a quote for a string.
 */
export function quoteWindows(word: string): string {
  const spelled = word.replaceAll('\\', '/')
  if (PLAIN.test(spelled)) return spelled
  const start = spelled.indexOf('/') + 1
  // PowerShell also ends a string at a curly quote.
  const rest = spelled
    .slice(start)
    .replace(/['\u2018-\u201b]+|[^'\u2018-\u201b]+/g, (run) =>
      /^['\u2018-\u201b]/.test(run) ? `"${run}"` : `'${run}'`,
    )
  return spelled.slice(0, start) + rest
}
