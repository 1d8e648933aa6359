import { SECOND } from '../../text/time'
import { OWN_FILE_MARK } from '../config/skill'

/** Returns the source of the plugin that passes OpenCode's events to `knos hook`. OpenCode has no hook commands. */
export function pluginSource(command: readonly string[], timeoutSeconds: number): string {
  return `// ${OWN_FILE_MARK}
import { execFile } from 'node:child_process'

const [program, ...args] = ${JSON.stringify(command)}

export const Knos = async ({ directory }) => {
  // Any failure counts as no opinion, so that the agent goes on.
  const hook = (hook_event_name, session_id, more) =>
    new Promise((resolve) => {
      const child = execFile(program, args, { timeout: ${timeoutSeconds * SECOND} }, (_error, stdout) => resolve(stdout))
      child.stdin.on('error', () => {})
      child.stdin.end(JSON.stringify({ opencode: true, hook_event_name, session_id, cwd: directory, ...more }))
    })
      .then((stdout) => JSON.parse(stdout).hookSpecificOutput ?? {})
      .catch(() => ({}))
  const briefs = new Map()

  return {
    'experimental.chat.system.transform': async ({ sessionID }, output) => {
      if (!sessionID) return
      if (!briefs.has(sessionID)) briefs.set(sessionID, hook('SessionStart', sessionID))
      const { additionalContext } = await briefs.get(sessionID)
      if (additionalContext) output.system.push(additionalContext)
    },
    'tool.execute.before': async ({ tool, sessionID }, { args: tool_input }) => {
      if (!/^(edit|multiedit|write|patch|apply_patch)$/.test(tool)) return
      const reply = await hook('PreToolUse', sessionID, { tool_name: tool, tool_input })
      if (reply.permissionDecision === 'deny') throw new Error(reply.permissionDecisionReason)
    },
    // One server holds the claims of all its sessions, so they end together.
    dispose: async () => briefs.size > 0 && hook('SessionEnd', [...briefs.keys()][0]),
  }
}
`
}
