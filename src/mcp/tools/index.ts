import type { Tool } from '../tool'
import { aboutTool } from './about'
import { briefTool } from './brief'
import { claimTool } from './claim'
import { doneTool } from './done'
import { forgetTool } from './forget'
import { readTool } from './read'
import { rememberTool } from './remember'
import { routeTool } from './route'
import { searchTool } from './search'

/** The tools that a teammate gets too. */
export const READING_TOOLS: readonly Tool[] = [searchTool, readTool, aboutTool, routeTool]

export const TOOLS: readonly Tool[] = [
  ...READING_TOOLS,
  briefTool,
  rememberTool,
  forgetTool,
  claimTool,
  doneTool,
]
