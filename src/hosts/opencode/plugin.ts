import { SECOND } from '../../text/time'
import { OWN_FILE_MARK } from '../config/own-entries'

/** Returns the source of the plugin that passes OpenCode's events to `knos hook`. OpenCode has no hook commands. */
export function pluginSource(command: readonly string[], timeoutSeconds: number): string {
  return `// ${OWN_FILE_MARK}
import { execFile } from 'node:child_process'

const [program, ...args] = ${JSON.stringify(command)}

function knosIn(directory) {
  // Any failure counts as no opinion, so that the agent goes on.
  const hook = (hook_event_name, session_id, more) =>
    new Promise((resolve) => {
      const options = { timeout: ${timeoutSeconds * SECOND}, windowsHide: true }
      const child = execFile(program, args, options, (_error, stdout) => resolve(stdout))
      child.stdin.on('error', () => {})
      child.stdin.end(JSON.stringify({ opencode: true, hook_event_name, session_id, cwd: directory, ...more }))
    })
      .then((stdout) => JSON.parse(stdout).hookSpecificOutput ?? {})
      .catch(() => ({}))
  const briefs = new Map()

  return {
    async brief(session) {
      if (session && !briefs.has(session)) briefs.set(session, hook('SessionStart', session))
      return (await briefs.get(session))?.additionalContext
    },
    async check(session, tool_name, tool_input) {
      if (!/^(edit|multiedit|write|patch|apply_patch)$/.test(tool_name)) return
      const reply = await hook('PreToolUse', session, { tool_name, tool_input })
      if (reply.permissionDecision === 'deny') throw new Error(reply.permissionDecisionReason)
    },
    // One server holds the claims of all its sessions, so they end together.
    async end() {
      if (briefs.size > 0) await hook('SessionEnd', [...briefs.keys()][0])
    },
  }
}

export default {
  id: 'knos',

  // OpenCode 1
  async server({ directory }) {
    const knos = knosIn(directory)
    return {
      'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
        const text = await knos.brief(sessionID)
        if (text) system.push(text)
      },
      'tool.execute.before': ({ tool, sessionID }, output) => knos.check(sessionID, tool, output.args),
      dispose: knos.end,
    }
  },

  // OpenCode 2
  async setup({ location, session, tool }) {
    if (!tool?.hook) return
    const knos = knosIn(location.directory)
    await session.hook('context', async ({ sessionID, system }) => {
      const text = await knos.brief(sessionID)
      if (text) system.push({ type: 'text', text })
    })
    await tool.hook('execute.before', (call) => knos.check(call.sessionID, call.tool, call.input))
    return knos.end
  },
}
`
}
