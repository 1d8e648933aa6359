import type { Context } from '../access/context'
import { agentScope, ownerScope, teammateScope } from '../access/scopes'
import type { Checkout } from '../project/project'
import { refresh, refreshBranches } from '../sources/refresh'
import { countUnfetched, NOT_FETCHED } from '../store/memory/gaps'
import { listVisible, type Visible } from '../store/memory/list-visible'
import type { FolderGrant } from '../store/memory/scope'

export type Exposure = {
  visible: Record<keyof Visible, number>
  /** What rests on the folders and stays home. */
  hidden: { kind: keyof Visible; count: number; reason: string }[]
  files: string[]
}

const KINDS = ['file', 'commit', 'fact', 'session'] as const

/** Returns what some grants would show now, and what they would not and why. */
export async function exposureOf(
  context: Context,
  checkout: Checkout,
  grants: readonly FolderGrant[],
): Promise<Exposure> {
  await refresh(context, checkout)
  await refreshBranches(context, checkout, grants)

  const paths = grants.map(({ folder }) => folder)
  const everyName = [...paths, ...grants.flatMap(({ formerly = [] }) => formerly.map(({ folder }) => folder))]
  const shown = listVisible(teammateScope(checkout, grants), everyName)
  const widest = grants.map((grant) => ({ ...grant, commits: 'touching' as const, sessions: true }))
  const withFlags = listVisible(teammateScope(checkout, widest), everyName)
  const notPrivate = listVisible(agentScope(checkout), paths)
  const all = listVisible(ownerScope(checkout), paths)

  const branch = [...new Set(grants.map(({ branch }) => branch))].join(' or ')
  const reasons: Record<keyof Visible, [needsFlag: string, never: string]> = {
    file: ['', `not committed on ${branch}`],
    commit: ['other folders changed too (see --commits)', `not on ${branch}`],
    fact: ['not approved by you (see --sessions)', 'about other folders too'],
    session: ['shared only with --sessions', 'the session touched other folders'],
  }
  const hidden = KINDS.flatMap((kind) => {
    const [needsFlag, never] = reasons[kind]
    const why = (name: string): string =>
      withFlags[kind].has(name) ? needsFlag : notPrivate[kind].has(name) ? never : 'private'
    const causes = [...new Set([...all[kind], ...withFlags[kind]])]
      .filter((name) => !shown[kind].has(name))
      .map(why)
    return [...new Set(causes)]
      .sort()
      .map((reason) => ({ kind, reason, count: causes.filter((each) => each === reason).length }))
  })
  const unfetched = countUnfetched(teammateScope(checkout, grants), paths)
  if (unfetched > 0) hidden.unshift({ kind: 'file', count: unfetched, reason: NOT_FETCHED })
  const visible = {
    file: shown.file.size,
    commit: shown.commit.size,
    fact: shown.fact.size,
    session: shown.session.size,
  }
  return { visible, hidden, files: [...shown.file].sort() }
}
