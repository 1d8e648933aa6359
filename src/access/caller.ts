import { PERSON } from '../claims/standing'
import type { Holder } from '../store/memory/claims'
import type { Context } from './context'

/** Returns who the caller is, as far as claims go. */
export function holderOf({ caller }: Context): Holder {
  return caller.kind === 'agent' ? caller.agent : PERSON
}

/** Returns the name under which the journal keeps what the caller writes. */
export function authorOf({ caller }: Context): string {
  return caller.kind === 'agent' ? caller.agent.name : 'owner'
}
