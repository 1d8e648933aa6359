import { call } from '../../api'
import { toast } from '../../parts/toast'
import type { Reload } from './listed'

/** Brings a fact or any other passage back, and says what else that did. */
export async function restore(id: string, reload: Reload): Promise<void> {
  const { superseded, conflictsWith } = await call('restoreFact', { id })
  const restored = superseded.length > 0 ? 'Restored, in place of the fact that had its key.' : 'Restored.'
  toast(conflictsWith ? `${restored} It may conflict with a current fact: choose between them.` : restored)
  await reload(id)
}

export async function archive(id: string, reload: Reload): Promise<void> {
  await call('forget', { id })
  toast('Archived. It is out of every answer.', () => restore(id, reload))
  await reload(id)
}
