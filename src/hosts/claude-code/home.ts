import { join } from 'node:path'
import type { Machine } from '../../machine'

export function claudeHome({ env, home }: Machine): string {
  return env.CLAUDE_CONFIG_DIR || join(home, '.claude')
}
