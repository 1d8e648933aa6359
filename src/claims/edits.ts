import type { Edit } from '../store/memory/presence'
import { MINUTE } from '../text/time'

/** How long an edit counts as being in the file. */
export const PRESENCE_LIFE = 30 * MINUTE

/** Returns the name of an agent that knos knows only through its hooks. */
export function agentName({ host, conversation }: Pick<Edit, 'host' | 'conversation'>): string {
  return conversation ? `${host} (${conversation.slice(-4)})` : host
}
