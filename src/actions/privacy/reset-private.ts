import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError, toKnosError } from '../../errors'
import { requireRepo } from '../../project/require-repo'
import { resetAccess } from '../../project/reset-access'
import { readRules } from '../../store/access/rules'

export type ResetPrivateResult = {
  reset: true
  /** Where the unreadable file was moved. */
  keptAt?: string
}

/** Replaces an access.db that is lost or damaged with one that has only the default rules. */
export async function resetPrivate(context: Context): Promise<ResetPrivateResult> {
  requireOwner(context, 'reset the private rules')
  const { machine, projects } = context
  const repo = requireRepo(machine, context.cwd)
  try {
    readRules(projects.checkout(repo).access)
  } catch (error) {
    const { code, message } = toKnosError(error)
    if (code !== 'access_lost' && (code !== 'store_damaged' || message.includes('memory.db'))) throw error
    projects.close()
    const keptAt = resetAccess(projects.folderOf(repo), machine.now())
    return { reset: true, ...(keptAt && { keptAt }) }
  }
  throw new KnosError('not_damaged', 'The private rules can be read, so there is nothing to reset.', {
    hint: 'Remove one with `knos private --remove <rule>`.',
  })
}
