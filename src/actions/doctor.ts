import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import type { Check } from '../doctor/check'
import { checkHosts } from '../doctor/check-hosts'
import { checkSources } from '../doctor/check-sources'
import { checkStore } from '../doctor/check-store'
import type { Restored } from '../doctor/restore'
import { locateRepo } from '../repo/find-repo'

export type DoctorParameters = {
  /** Also ask the network, which nothing else here does. */
  chain?: boolean | undefined
  /** First replace each damaged database, and put back what its snapshot has. */
  restore?: boolean | undefined
}

export type DoctorResult = { ok: boolean; checks: Check[]; restored?: Restored[] }

/** Returns a check of the store, each source and each host, with a fix for each that is not ok. */
export async function doctor(
  context: Context,
  { chain = false, restore = false }: DoctorParameters = {},
): Promise<DoctorResult> {
  requireOwner(context, 'run the checks')
  const repo = locateRepo(context.machine, context.cwd)
  const restored = restore && (await (await import('../doctor/restore')).restoreDatabases(context, repo))
  const passes = (checks: readonly Check[]): boolean => checks.every(({ status }) => status !== 'failed')
  const store = checkStore(context, repo)
  const checks = [
    ...store,
    // Catching up writes, which a damaged store must be spared.
    ...(passes(store) ? await checkSources(context, repo) : []),
    ...(await checkHosts(context.machine)),
    ...(chain ? await (await import('./network/check-chain')).checkChain(context) : []),
  ]
  return { ok: passes(checks), checks, ...(restored && { restored }) }
}
