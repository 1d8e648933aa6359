import type { Context } from '../access/context'
import { KnosError, toKnosError } from '../errors'
import { BAD_REQUEST } from '../remote/owner-refused'

const CHAIN_TROUBLE: Readonly<Record<string, string>> = {
  rpc_unreachable: 'its RPC cannot be reached',
  rpc_throttled: 'its RPC is limiting requests',
  rpc_refused: 'its RPC refused',
  node_behind: 'its node is behind',
  wrong_chain: 'its RPC serves another chain',
}

const SUSPENDED = ['folder_moved', 'other_project']

/** Returns an error that is safe to send off this machine. The owner is told the rest, which may name paths. */
export function outwardError({ onNotice }: Context, thrown: unknown): KnosError {
  const error = toKnosError(thrown)
  if (BAD_REQUEST.test(error.code) || error.code === 'sign_in_refused') return error
  onNotice(`A request failed. ${error.message} ${error.hint}`)
  const hint = 'Try again later, or tell the owner.'
  if (SUSPENDED.includes(error.code))
    return new KnosError('owner_failed', 'The seller has suspended this offer.', { hint })
  const trouble = CHAIN_TROUBLE[error.code]
  return trouble
    ? new KnosError(
        error.code,
        `Nothing is served while the owner's knos cannot check the chain: ${trouble}.`,
        { hint },
      )
    : new KnosError('owner_failed', "The owner's knos could not answer.", { hint })
}
