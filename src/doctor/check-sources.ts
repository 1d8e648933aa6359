import type { Admitted } from '../access/admit'
import { ownerScope } from '../access/scopes'
import { joinCommand, listRelatives } from '../project/relatives'
import type { Repo } from '../repo/find-repo'
import { wasRead } from '../sources/catch-up'
import { refresh } from '../sources/refresh'
import { readsSessions } from '../sources/sessions/source'
import { countVisible } from '../store/memory/counts'
import { type HistoryStatus, historyStatus } from '../store/memory/histories'
import { counted } from '../text/phrases'
import { type Check, failure } from './check'

/** Returns a check of the repo's commits and files, and of each agent history. It starts no first read. */
export async function checkSources(context: Admitted<'owner'>, repo: Repo | undefined): Promise<Check[]> {
  const warn = (name: string, detail: string, fix: string): Check => ({
    area: 'source',
    name,
    status: 'warning',
    detail,
    fix,
  })
  if (!repo)
    return [
      warn('repo', `${context.cwd} is not in a git repository.`, 'Run this in a repo to check its memory.'),
    ]
  try {
    const checkout = context.projects.existing(repo)
    if (!checkout || !wasRead(checkout))
      return [warn('repo', `${repo.name} has not been read.`, 'Run `knos point`.')]
    const isCurrent = await refresh(context, checkout)
    const scope = ownerScope(checkout)
    const { commit, file } = countVisible(scope)
    const detail = `${counted(commit, 'commit')}, ${counted(file, 'file')}`
    return [
      isCurrent
        ? { area: 'source', name: 'repo', status: 'ok', detail }
        : warn('repo', `${detail}, and more unread.`, 'Run `knos point`.'),
      ...listRelatives(checkout)
        .filter(({ relation }) => relation === 'clone')
        .map(({ path }) =>
          warn(
            'clones',
            `${path} is a clone of this project, with a memory of its own.`,
            `Run \`${joinCommand(path)}\`.`,
          ),
        ),
      ...(readsSessions(checkout)
        ? historyStatus(scope).map(checkHistory)
        : [
            warn(
              'sessions',
              'Agent histories are not read in this repo.',
              'Run `knos point` to have them read.',
            ),
          ]),
    ]
  } catch (error) {
    return [{ area: 'source', name: 'repo', ...failure(error) }]
  }
}

function checkHistory({
  host,
  sessions,
  turns,
  lastRead,
  skipped,
  silent,
  unreadable,
}: HistoryStatus): Check {
  const broken = skipped > 0 ? `, ${counted(skipped, 'broken record')} skipped` : ''
  const detail = `${counted(sessions, 'session')}, ${counted(turns, 'turn')}${broken}, last read ${lastRead}`
  const check = { area: 'source', name: `${host} history` } as const
  const [first] = unreadable
  if (first)
    return {
      ...check,
      status: 'failed',
      detail: `${detail}. ${counted(unreadable.length, 'file')} unreadable: ${first.file} (${first.error}).`,
      fix: 'Check its permissions, or move it away if it is damaged, then run `knos point`.',
    }
  if (silent.length === 0) return { ...check, status: 'ok', detail }
  return {
    ...check,
    status: 'warning',
    detail: `${detail}. ${counted(silent.length, 'file')} gave nothing: ${silent.at(-1)}.`,
    fix: 'A session where nobody spoke is harmless. If it has a conversation, the format has changed: upgrade knos.',
  }
}
