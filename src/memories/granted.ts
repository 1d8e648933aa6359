import type { Context } from '../access/context'
import { everyAnswer, type Read } from '../access/view'
import type { Workspace } from '../project/projects'
import { notShared, type Reply } from '../reply'
import { type LiveShares, liveShares, stillStand, type Whose } from '../sharing/live-shares'
import { type AuditedRead, appendAudit } from '../store/access/audit'
import { readHere } from './local'

/** How often a read starts again because its shares changed under it, before it is denied. */
const TRIES = 3

/** Returns what one repo's live grants let a teammate read, and journals the read before it returns. */
export async function readGranted<Result extends Reply>(
  context: Context,
  workspace: Workspace,
  read: Read<Result>,
  whose: Whose,
): Promise<Result | Reply> {
  const { caller, machine } = context
  const { access } = workspace
  let live: LiveShares = { shares: [], blockNumber: null }

  const journal = (outcome: AuditedRead['outcome'], reply?: Reply): void => {
    const { blockNumber } = live
    const hash = appendAudit(access, {
      at: machine.now(),
      reader: whose.reader,
      tool: read.tool,
      question: read.subject,
      outcome,
      blockNumber,
      via: caller.kind === 'teammate' ? 'serve' : 'on_behalf_of',
      answers: everyAnswer(reply?.answers ?? []).map(({ id }) => id),
    })
    if (caller.kind === 'teammate') caller.onJournalled?.({ hash, blockNumber })
  }

  try {
    for (let tries = 0; tries < TRIES; tries++) {
      live = await liveShares(workspace, whose)
      if (live.shares.length === 0) break
      const reply = await readHere(context, workspace, read, live.shares)
      // One transaction, so a read is journalled either before a revocation or not at all.
      const stands = access.write(() => {
        if (!stillStand(workspace, whose, live.shares)) return false
        journal('allowed', reply)
        return true
      })
      if (stands) return reply
    }
  } catch (error) {
    journal('failed')
    throw error
  }
  journal('denied')
  return notShared()
}
