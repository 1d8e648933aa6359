import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { locateRepo } from '../../repo/find-repo'
import type { Check } from './check'
import { checkHosts } from './check-hosts'
import { checkSources } from './check-sources'
import { checkStore } from './check-store'

export type DoctorParameters = {
  /** Also ask the network, which nothing else here does. */
  chain?: boolean | undefined
}

export type DoctorResult = { ok: boolean; checks: Check[] }

/** Returns a check of the store, each source and each host, with a fix for each that is not ok. */
export async function doctor(
  context: Context,
  { chain = false }: DoctorParameters = {},
): Promise<DoctorResult> {
  requireOwner(context, 'run the checks')
  const repo = locateRepo(context.machine, context.cwd)
  const passes = (checks: readonly Check[]): boolean => checks.every(({ status }) => status !== 'failed')
  const store = checkStore(context, repo)
  const checks = [
    ...store,
    // Catching up writes, which a damaged store must be spared.
    ...(passes(store) ? await checkSources(context, repo) : []),
    ...(await checkHosts(context.machine)),
    ...(chain ? await (await import('./check-chain')).checkChain(context) : []),
  ]
  return { ok: passes(checks), checks }
}
