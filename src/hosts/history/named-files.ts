import { dirname, join } from 'node:path'
import { statOf } from '../disk'
import { isRooted, resolvePath } from '../paths'
import type { Touch } from './history'
import { reading, type Scene, touch } from './scene'
import { matching } from './shell-files'

const SCRIPT_CHARACTERS = 100_000
/** Has a folder or an extension, and nothing that code has more often than a file's name does. */
const LIKE_A_PATH = /^(?=.*(?:\/|\.[a-z]))[^\s"'`(){}<>=,;|*$]{2,300}$/i
const CHANGE_OF_FOLDER = /(?:^|[\s;&|(])(?:cd|pushd|git -C)\s+(?:"([^"\n]+)"|'([^'\n]+)'|([^\s;&|)]+))/g
/** Words that are written down and not run: a commit's message, or a document that `cat` saves. */
const PROSE = [
  /\b(?:cat|tee)\b[^\n|]{0,300}<<-?\s*['"]?(\w+)['"]?[^\n|]{0,300}\n[\s\S]*?(?:\n\s*\1(?!\w)|$)/g,
  /\s(?:-a?m|--message|--title|--body)[ =](?:"(?:[^"\\]|\\.)*"|'[^']*')/g,
]
const WORD = /[^\s'"`\\(){}[\]<>=@,;:|&]+/g
const LITERAL = /(?<=')[^'"\n]{1,300}(?=\\?')|(?<=")[^'"\n]{1,300}?(?=\\?")/g
/** What stands between two literals that a program joins into one path. */
const JOINT = /\\?['"]\)?\s?[,/]\s?\\?['"]/g

/** Returns the folders from which a script's relative paths may start. */
export function foldersOf(script: string, directory: string, home: string): string[] {
  const folders = /^\s*cd\s/.test(script) ? [] : [directory]
  let current = directory
  for (const [, double, single, bare = ''] of script.slice(0, SCRIPT_CHARACTERS).matchAll(CHANGE_OF_FOLDER)) {
    const target = (double ?? single ?? bare).replace(/^(?:~|\$HOME)(?=\/|$)/, () => home)
    // A variable most often stands for the project's folder. The host may also have noted the move already.
    const next = /^-$|\$/.test(target) ? directory : resolvePath(target, current)
    folders.push(next, ...(statOf(next) ? [] : [current]))
    if (statOf(next)) current = next
  }
  return [...new Set(folders.length > 0 ? folders : [directory])]
}

/** Returns the top of the worktree that holds a folder. If the folder is gone, any folder above may have been. */
export function topsOf(folder: string): string[] {
  const upward = [folder]
  for (let at = folder; dirname(at) !== at; at = dirname(at)) upward.push(dirname(at))
  const top = statOf(folder) && upward.find((each) => statOf(join(each, '.git')))
  return top ? [top] : upward
}

/** Returns a touch for each word that names a file in one of the folders, and a doubtful one for each that might have. */
export function touchIfFiles(scene: Scene, words: Iterable<string>, folders: readonly string[]): Touch[] {
  return [...new Set(words)].flatMap((word) => {
    const touches = folders.flatMap((folder) => touch(scene, reading([word]), folder))
    const found = touches.filter(({ path }) => isRooted(path) && statOf(path))
    if (found.length > 0) return found.filter(({ path }) => statOf(path)?.isFile())
    return LIKE_A_PATH.test(word) ? touches.map((each): Touch => ({ ...each, doubtful: true })) : []
  })
}

/** Returns the files named anywhere in a script, as in `python -c "open('pay.csv')"` or a here-document. */
export function namedFiles(scene: Scene, script: string, directory: string): Touch[] {
  const code = PROSE.reduce((text, prose) => text.replace(prose, ' '), script.slice(0, SCRIPT_CHARACTERS))
  const folders = foldersOf(code, directory, scene.home)
  // A bare word is a program's name more often than a file's, and one that starts a command is run and not shown.
  const programs = new Set(code.match(/(?<=^|[;&|] ?)[^\s'"]+(?=\s|$)/gm))
  const words = (code.match(WORD) ?? []).filter((word) => /[./]/.test(word) && !programs.has(word))
  const literals = [code, code.replace(JOINT, '/')].flatMap((text) => text.match(LITERAL) ?? [])
  const patterns = literals.filter((literal) => /^[\w./-]+\/[\w.-]*\*[\w.*-]*$/.test(literal))
  const matches = folders.flatMap((folder) => patterns.flatMap((each) => matching(resolvePath(each, folder))))
  const named = [...words, ...literals, ...matches].filter((word) => !word.startsWith('/dev/'))
  return touchIfFiles(scene, named, folders)
}
