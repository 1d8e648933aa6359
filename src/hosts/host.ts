import type { Machine } from '../machine'
import type { Launcher, Setup } from './config/setup'
import type { History } from './history/history'
import type { ModelAccess } from './model/model'
import type { HookDialect } from './payloads/dialect'

/** All that knos knows about one coding agent. */
export type Host = {
  /** What people type, and what the store keeps. */
  id: string
  name: string
  /** Other ids that people may type. */
  aliases?: readonly string[]
  /** Matches the name that the host gives in an MCP handshake. */
  clientName: RegExp
  /** Returns what connecting the host means on this machine. */
  setup: (machine: Machine, launcher: Launcher) => Setup
  hooks?: HookDialect
  history?: History
  /** For a host whose program can put one question to its model. */
  model?: ModelAccess
}
