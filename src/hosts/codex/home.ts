import { join } from 'node:path'
import type { Machine } from '../../machine'

export function codexHome({ env, home }: Machine): string {
  return env.CODEX_HOME || join(home, '.codex')
}
