import type { Tool } from '../tool'
import { briefTool } from './brief'
import { claimTool } from './claim'
import { doneTool } from './done'
import { forgetTool } from './forget'
import { readTool } from './read'
import { rememberTool } from './remember'
import { searchTool } from './search'

/** The tools that a teammate gets too. */
export const READING_TOOLS: readonly Tool[] = [searchTool, readTool]

export const TOOLS: readonly Tool[] = [
  ...READING_TOOLS,
  briefTool,
  rememberTool,
  forgetTool,
  claimTool,
  doneTool,
]
