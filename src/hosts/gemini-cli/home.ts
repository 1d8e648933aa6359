import { join } from 'node:path'
import type { Machine } from '../../machine'

export function geminiHome({ env, home }: Machine): string {
  return join(env.GEMINI_CLI_HOME || home, '.gemini')
}
