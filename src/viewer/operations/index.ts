import { FACTS } from './facts'
import { PRIVACY } from './privacy'
import { READING } from './reading'
import { SESSIONS } from './sessions'
import { SHARING } from './sharing'
import { TEAM } from './team'

/**
 * All that the page can do, each under its action's name; the page takes its types from here. No input
 * names a network, an RPC URL or another machine. The actions that need viem load on first use.
 */
export const OPERATIONS = { ...READING, ...FACTS, ...SESSIONS, ...PRIVACY, ...SHARING, ...TEAM }
