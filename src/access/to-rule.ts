import { join } from 'node:path'
import { KnosError } from '../errors'
import { LIMITS, requireText } from '../limits'
import type { Repo } from '../repo/find-repo'
import { lstatOf } from '../repo/stamps'
import type { Context } from './context'
import { pathsOf } from './typed-path'

/**
 * Returns what a person typed as a gitignore rule. A path that exists is taken literally, even with
 * brackets in it, and from where they stand; anything else is a pattern.
 */
export function toRule(context: Context, repo: Repo | undefined, typed: string): string {
  const text = requireText('The rule', typed, LIMITS.nameCharacters, 'docs/salaries or "*.sql"').normalize()
  if (/[\n\r]/.test(text))
    throw new KnosError('bad_rule', 'A rule is one line.', { hint: 'Add the rules one at a time.' })
  if (!repo) return text
  const [, negation = '', body = ''] = /^(!?)(.*)$/.exec(text) ?? []
  // In gitignore a leading slash means the top of the repo, not of the disk.
  const isAnchored = body.startsWith('/') && !lstatOf(`/${body.split('/')[1]}`)
  const isRooted =
    isAnchored || (body.startsWith('/') && lstatOf(join(repo.root, body)) !== undefined && !lstatOf(body))
  // Files are read under their real paths, never through a symlink.
  const path =
    pathsOf(isRooted ? { ...context, cwd: repo.root } : context, repo, isRooted ? `.${body}` : body).at(-1) ??
    body
  if (path === '.') return `${negation}*`

  const stats = lstatOf(join(repo.root, path)) ?? lstatOf(join(repo.root, path.normalize('NFD')))
  // With no slash, a pattern applies at every depth, wherever it was typed.
  if (!stats && !/[\\/]./.test(body) && !isRooted)
    return negation + body.replace(/^#/, '\\#').replace(/\\$/, '/')
  const pattern = stats ? path.replace(/[*?[\]]|^[#!]/g, '\\$&') : path
  const isFolder = stats ? stats.isDirectory() : /[\\/]$/.test(body)
  return `${negation}${isRooted ? '/' : ''}${pattern}${isFolder ? '/' : ''}`
}
