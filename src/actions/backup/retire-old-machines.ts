import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { formerMachines } from '../../backup/former-machines'
import { retireFromHub } from '../../backup/retire'
import { KnosError, toKnosError } from '../../errors'
import { listTeams } from '../../sharing/teams/team-records'

export type RetireOldMachinesResult = {
  erased: { team: string; repo: string }[]
  failures: { team: string; code: string; message: string; hint: string }[]
}

/** Takes off every hub what was sent by the machines whose backups were restored here. */
export async function retireOldMachines(context: Context): Promise<RetireOldMachinesResult> {
  requireOwner(context, 'retire a machine')
  const { machine } = context
  if (Object.keys(formerMachines(machine)).length === 0)
    throw new KnosError('not_restored', "No other machine's backup was restored here.", {
      hint: 'Run `knos restore <file>` first. `knos unshare` ends a share on every machine.',
    })
  const result: RetireOldMachinesResult = { erased: [], failures: [] }
  for (const team of listTeams(machine))
    try {
      for (const repo of await retireFromHub(machine, team)) result.erased.push({ team: team.name, repo })
    } catch (error) {
      const { code, message, hint } = toKnosError(error)
      result.failures.push({ team: team.name, code, message, hint })
    }
  return result
}
