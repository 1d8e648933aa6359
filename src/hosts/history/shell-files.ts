import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import ignore from 'ignore'
import { statOf } from '../disk'
import { isRooted, resolvePath } from '../paths'
import type { FileUse } from '../tool-files'

const SCRIPT_CHARACTERS = 20_000
const WORDS_PER_SCRIPT = 400
const FILES_PER_PATTERN = 50
const MOST_NESTING = 2
const TOKEN = /(?:[^\s'"\\;&|<>()`]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|>&\d|>>?|<|[;&|\n()`]/g
const HERE_DOCUMENT = /<<-?\s*['"]?(\w+)['"]?(.*)\n[\s\S]*?(?:\n\s*\1(?!\w)|$)/g
const QUOTING = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\([^\w.])/g
const UNDER_VARIABLE = /^\$(?:\w+|\{[^}]*\}|\([^)]*\))\/(.+)/
const PRINTS_FILES = /^(?:cat|bat|head|tail|less|more|nl|source|\.|strings|xxd|base64|get-content)$/i

type Place = { directory: string; home: string }

/**
 * Returns the files that a shell command seems to use: what it prints or redirects, and any other word
 * that names something on disk. It is a guess, which errs towards naming a file, since that can only hide more.
 */
export function shellFiles(script: string, place: Place, depth = 0): FileUse[] {
  const files: FileUse[] = []
  const tokens = script.slice(0, SCRIPT_CHARACTERS).replace(HERE_DOCUMENT, '$2').match(TOKEN) ?? []
  let { directory } = place
  let previous = directory
  const outsideSubshells: string[] = []
  let program = ''
  let redirect = ''
  const add = (path: string, certain: boolean): void => {
    for (const each of path ? matching(path) : [])
      if (certain || (isRooted(each) && statOf(each)))
        files.push({ path: each, action: redirect.startsWith('>') ? 'edited' : 'read' })
  }
  for (const [at, token] of tokens.slice(0, WORDS_PER_SCRIPT).entries()) {
    if (depth < MOST_NESTING)
      for (const inner of scriptsIn(token, `${tokens[at - 2]} ${tokens[at - 1]}`))
        files.push(...shellFiles(inner, { ...place, directory }, depth + 1))
    if (token === '(') outsideSubshells.push(directory)
    if (token === ')') directory = outsideSubshells.pop() ?? directory
    const isAssignment = !program && /^\w+=/.test(token)
    if (/^[;&|\n()`]$/.test(token)) program = ''
    else if (/^[<>]/.test(token)) redirect = token.includes('&') ? '' : token
    else if (!program && !redirect && !isAssignment) program = token
    else {
      // git names a file in a commit as `rev:path`.
      const named = token.replace(
        program === 'git' ? /^[\w./~^@{}-]*:(?!\/)/ : isAssignment ? /^\w+=/ : /^$/,
        '',
      )
      const word = asPath(named, place.home)
      const path = word && resolvePath(word, directory)
      if (program === 'cd' && !redirect)
        [previous, directory] = [directory, token === '-' ? previous : path || directory]
      else if (path) add(path, Boolean(redirect) || (PRINTS_FILES.test(program) && !/^\+?\d+$/.test(word)))
      else {
        // A variable at the start of a path most often stands for the project's folder.
        const rest = asPath(UNDER_VARIABLE.exec(named.replaceAll('"', ''))?.[1] ?? '', place.home)
        add(rest && resolvePath(rest, place.directory), false)
      }
      redirect = ''
    }
  }
  return files
}

/** Returns the commands inside a word: the script of `sh -c`, or substitutions in double quotes. */
function scriptsIn(token: string, wordsBefore: string): string[] {
  if (/\b(?:ba|z|da)?sh -\w*c$/.test(wordsBefore)) return [token.replace(QUOTING, '$1$2$3')]
  return token.replace(/^[^"]*'[^']*'/, '').match(/(?<=\$\()[^()]+(?=\))/g) ?? []
}

/** Returns the path that a word could name, or ''. */
function asPath(token: string, home: string): string {
  const word = token
    .replace(QUOTING, '$1$2$3')
    .replace(/^--?[\w-]+=/, '')
    .replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, () => join(home))
    .replace(/^\$(?:PWD|\{PWD\}|\(pwd\))(?=\/)/, '.')
  return /^-|^\/dev\/|[$\n]|:\/\//.test(word) ? '' : word
}

/** Returns the files that a pattern's last part matches now, or else what comes before its first wildcard. */
export function matching(pattern: string): string[] {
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
