import { KnosError } from '../errors'

/** The same for a hidden id as for one that never was. */
export function unknownId(): KnosError {
  return new KnosError('unknown_id', 'Nothing in memory has that id.', {
    hint: 'Search for it, and use the id of the answer.',
  })
}
