import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import ignore from 'ignore'
import { statOf } from '../disk'
import { isRooted, resolvePath } from '../paths'
import type { FileUse } from '../tool-files'

const SCRIPT_CHARACTERS = 20_000
const WORDS_PER_SCRIPT = 400
const FILES_PER_PATTERN = 50
const TOKEN = /(?:[^\s'"\\;&|<>()`]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|>&\d|>>?|<|[;&|\n()`]/g
const HERE_DOCUMENT = /<<-?\s*['"]?(\w+)['"]?(.*)\n[\s\S]*?(?:\n\s*\1(?!\w)|$)/g
const PRINTS_FILES = /^(?:cat|bat|head|tail|less|more|nl|source|\.|strings|xxd|base64|get-content)$/i

/**
 * Returns the files that a shell command seems to use: what it prints or redirects, and any other word
 * that names something on disk. It is a guess, which errs towards naming a file, since that can only hide more.
 */
export function shellFiles(script: string, place: { directory: string; home: string }): FileUse[] {
  const files: FileUse[] = []
  const tokens = script.slice(0, SCRIPT_CHARACTERS).replace(HERE_DOCUMENT, '$2').match(TOKEN) ?? []
  let { directory } = place
  let program = ''
  let redirect = ''
  for (const token of tokens.slice(0, WORDS_PER_SCRIPT)) {
    if (/^[;&|\n()`]$/.test(token)) program = ''
    else if (/^[<>]/.test(token)) redirect = token.includes('&') ? '' : token
    else if (!program && !redirect) program = /^\w+=/.test(token) ? '' : token
    else {
      // git names a file in a commit as `rev:path`.
      const word = asPath(program === 'git' ? token.replace(/^[\w./~^@{}-]*:(?!\/)/, '') : token, place.home)
      const path = word && resolvePath(word, directory)
      const certain = redirect || (PRINTS_FILES.test(program) && !/^\+?\d+$/.test(word))
      if (program === 'cd' && !redirect) directory = path || directory
      else
        for (const each of path ? matching(path) : [])
          if (certain || (isRooted(each) && statOf(each)))
            files.push({ path: each, action: redirect.startsWith('>') ? 'edited' : 'read' })
      redirect = ''
    }
  }
  return files
}

/** Returns the path that a word could name, or ''. */
function asPath(token: string, home: string): string {
  const word = token
    .replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"|\\([^\w.])/g, '$1$2$3')
    .replace(/^--?[\w-]+=/, '')
    .replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, () => join(home))
  return /^-|^\/dev\/|[$\n]|:\/\//.test(word) ? '' : word
}

/** Returns the files that a pattern's last part matches now, or else what comes before its first wildcard. */
function matching(pattern: string): string[] {
  const [, folder = '', name = ''] = /^([^*?]*[\\/])([^\\/]*)$/.exec(pattern) ?? []
  const start = pattern.replace(/[*?].*/s, '')
  if (start === pattern) return [pattern]
  try {
    const matches = ignore().add(name.replace(/^[#!]/, '\\$&'))
    const names = readdirSync(folder).filter(
      (each) => (name.startsWith('.') || !each.startsWith('.')) && matches.ignores(each),
    )
    if (names.length > 0) return names.slice(0, FILES_PER_PATTERN).map((each) => folder + each)
  } catch {
    // The folder is gone, or has a wildcard of its own.
  }
  return [start]
}
