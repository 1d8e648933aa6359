import { type Json, object, string } from '../json'
import { resolvePath } from '../paths'
import { isEditingTool, toolFiles } from '../tool-files'
import { type HookCall, type HookDialect, jsonReply } from './dialect'

const EVENTS = new Map<string, HookCall['event']>([
  ['sessionstart', 'start'],
  ['pretooluse', 'edit'],
  ['beforetool', 'edit'],
  ['sessionend', 'end'],
])

/** Returns the call in a payload shaped like Claude Code's, with its keys in either case. */
export function parseCommon(payload: Json): HookCall {
  const directory = resolvePath(string(payload.cwd))
  const event = EVENTS.get(string(payload.hook_event_name ?? payload.hookEventName).toLowerCase()) ?? 'other'
  const tool = string(payload.tool_name ?? payload.toolName)
  const given = payload.tool_input ?? payload.toolInput
  const input = typeof given === 'string' ? { input: given } : object(given)
  // Not every host honours the matcher, so the tool is checked here too.
  const inputs =
    event === 'edit' && isEditingTool(tool) ? [input, ...[input.replacements].flat().map(object)] : []
  const paths = inputs
    .flatMap((each) => toolFiles(tool, each))
    .map(({ path }) => resolvePath(path, directory))
  return {
    event: event === 'edit' && paths.length === 0 ? 'other' : event,
    conversation: string(payload.session_id ?? payload.sessionId),
    directory,
    paths,
  }
}

/** Claude Code's payloads and replies, which most other hosts have copied. */
export const COMMON_DIALECT: HookDialect = {
  recognises: () => false,
  sharesParent: true,
  parse: parseCommon,
  inform: (additionalContext) =>
    jsonReply({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
  deny: (permissionDecisionReason) =>
    jsonReply({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason,
      },
    }),
  // Saying "allow" would skip the person's own permission prompt.
  pass: {},
}
