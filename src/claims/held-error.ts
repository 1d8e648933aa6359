import { KnosError } from '../errors'

/** Returns the error for changing what an agent may see, but another holds. */
export function heldError(what: string): KnosError {
  return new KnosError('held', `${what} is part of work that another agent holds.`, {
    hint: 'Leave it, or search for it with `override` and your reason, and then try again.',
  })
}
