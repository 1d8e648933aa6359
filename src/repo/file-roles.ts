const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|packages\.lock\.json|Package\.resolved|[^/]+\.lock(file)?)$/i
const CHANGELOG =
  /(^|\/)((change(log|s)|history|news|release[-_]?notes)(\.(md|markdown|rst|txt|adoc))?$|\.changeset\/)/i
const TEST =
  /(^|\/)((tests?|__tests__|specs?|testdata|e2e)\/|test_[^/]+\.py$|[^/]+[._-](test|spec)\.\w+$|[^/]+\.t\.sol$)/i
const DOCUMENT = /\.(md|mdx|mdc|markdown|rst|adoc|txt)$|(^|\/)(readme|\.(cursor|windsurf|cline)rules)$/i

export function isLockfile(path: string): boolean {
  return LOCKFILE.test(path)
}

export function isTest(path: string): boolean {
  return TEST.test(path)
}

export function isChangelog(path: string): boolean {
  return CHANGELOG.test(path)
}

/** Returns whether a file is prose: a README, a doc, or an agent's rules. */
export function isDocument(path: string): boolean {
  return DOCUMENT.test(path)
}

/** Returns whether a file tends to change along with code anywhere: a test, a changelog or a lockfile. */
export function isCompanion(path: string): boolean {
  return isTest(path) || isChangelog(path) || isLockfile(path)
}
