import { parseJson } from '../../text/parse-json'
import { type Json, number, object, objects, string } from '../json'
import type { AskSealed, Usage } from '../model/model'

const SEAL = [
  // Hooks, plugins, skills and CLAUDE.md off. `--bare` would drop a subscription's login with them.
  '--safe-mode',
  '--tools=',
  '--strict-mcp-config',
  '--disable-slash-commands',
  '--no-session-persistence',
  '--max-turns=1',
]

const SEALED_ENVIRONMENT = {
  // Even with no tools, "@path" in a prompt would attach that file.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  ENABLE_TOOL_SEARCH: 'false',
  // A hook inherits this, and it would mark the call as part of the session that has just ended.
  CLAUDECODE: undefined,
}

export const askSealed: AskSealed = async (client, { instructions, prompt, schema, model }) => {
  const { ok, stdout, stderr } = await client.run(
    [
      '--print',
      ...SEAL,
      '--output-format=json',
      `--json-schema=${JSON.stringify(schema)}`,
      `--system-prompt=${instructions}`,
      ...(model ? [`--model=${model}`] : []),
    ],
    { input: prompt, env: SEALED_ENVIRONMENT },
  )
  const result = resultIn(stdout)
  if (!result) return { failure: stderr || stdout }

  const usage = usageOf(result)
  // It asks again when an answer does not fit the schema, and so runs out of turns.
  if (result.subtype === 'error_max_turns') return { usage, answer: undefined }
  if (!ok || result.is_error) return { usage, failure: string(result.result) || string(result.subtype) }
  return { usage, answer: result.structured_output }
}

/** Under the person's `verbose` setting, it prints a list of every message. */
export function resultIn(stdout: string): Json | undefined {
  return objects([parseJson(stdout)].flat()).findLast(({ type }) => type === 'result')
}

export function usageOf(result: Json): Usage {
  const tokens = object(result.usage)
  return {
    inputTokens:
      number(tokens.input_tokens) +
      number(tokens.cache_creation_input_tokens) +
      number(tokens.cache_read_input_tokens),
    outputTokens: number(tokens.output_tokens),
    dollars: number(result.total_cost_usd),
  }
}
