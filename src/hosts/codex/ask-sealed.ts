import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from '@decimalturn/toml-patch'
import type { Machine } from '../../machine'
import { parseJson } from '../../text/parse-json'
import { readSmallText } from '../disk'
import { type Json, number, object, objects, parseObject, string } from '../json'
import type { AskSealed, Client, ModelReply, Output, Usage } from '../model/model'
import { codexHome } from './home'

const FEATURES_OFF =
  `apps browser_use code_mode code_mode_only computer_use context_management current_time_reminder
  goals hooks image_generation memories multi_agent multi_agent_v2 plugins request_permissions_tool shell_snapshot
  shell_tool sleep_tool standalone_web_search token_budget tool_suggest unbounded_connection_retries unified_exec
  view_image`.split(/\s+/)

/** Codex has no one switch, and `--ignore-user-config` would drop the person's provider and way of logging in. */
const SEAL = [
  ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
  'agents.enabled=false',
  'approval_policy="never"',
  'developer_instructions=""',
  'include_environment_context=false',
  'include_permissions_instructions=false',
  'notify=[]',
  'project_doc_max_bytes=0',
  'skills.include_instructions=false',
  'tools.experimental_request_user_input.enabled=false',
  'tools.update_plan.enabled=false',
  'web_search="disabled"',
]

/** A model's entry in the catalog brings tools of its own, whatever the settings say. */
const WITHOUT_TOOLS = {
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  multi_agent_version: null,
  shell_type: 'disabled',
  supports_search_tool: false,
  tool_mode: null,
}

/** With no place to run commands in, a tool that a later Codex adds has no files to reach. */
const SEALED_ENVIRONMENT = { CODEX_EXEC_SERVER_URL: 'none' }

export const overriding = (settings: readonly string[]): string[] =>
  settings.flatMap((setting) => ['-c', setting])

export const askSealed: AskSealed = async (client, { instructions, prompt, schema, model }) => {
  const catalog = await client.run(['debug', 'models', ...overriding(SEAL)])
  if (!catalog.ok) return { failure: lastWords(catalog) }
  const servers = await serversOff(client, SEAL)
  if ('failure' in servers) return servers
  const models = objects(parseObject(catalog.stdout)?.models).map((entry) => ({ ...entry, ...WITHOUT_TOOLS }))

  const save = (name: string, content: string): string => {
    writeFileSync(join(client.folder, name), content)
    return join(client.folder, name)
  }
  const output = await client.run(
    [
      ...['exec', '--json', '--ephemeral', '--skip-git-repo-check', '--sandbox=read-only'],
      `--output-schema=${save('schema.json', JSON.stringify(schema))}`,
      ...overriding([
        ...SEAL,
        servers.setting,
        `model_catalog_json=${JSON.stringify(save('models.json', JSON.stringify({ models })))}`,
        `model_instructions_file=${JSON.stringify(save('instructions.md', instructions))}`,
      ]),
      ...(model ? [`--model=${model}`] : []),
      '-',
    ],
    { input: prompt, env: SEALED_ENVIRONMENT },
  )
  return replyIn(output)
}

/** Returns the setting that turns off every MCP server that Codex would start under the other settings. */
export async function serversOff(
  client: Client,
  settings: readonly string[],
): Promise<{ setting: string } | { failure: string }> {
  // Listing a server that is on would connect to it, so those in the person's own file are turned off first.
  const own = turningOff(ownServers(client.machine))
  const servers = await client.run(['mcp', 'list', '--json', ...overriding([...settings, own])])
  const listed = parseJson(servers.stdout)
  if (!servers.ok || !Array.isArray(listed)) return { failure: lastWords(servers) }
  return { setting: turningOff(objects(listed).map(({ name }) => string(name))) }
}

/** Settings are merged, so each server has to be turned off by name. */
function turningOff(servers: readonly string[]): string {
  return `mcp_servers={${servers.map((name) => `${JSON.stringify(name)}={enabled=false}`).join()}}`
}

function ownServers(machine: Machine): string[] {
  try {
    return Object.keys(object(parse(readSmallText(join(codexHome(machine), 'config.toml'))).mcp_servers))
  } catch {
    // Codex's own list has the last word.
    return []
  }
}

/** Returns what `exec --json` spent, each use of a tool, and its last message. */
export function readTurn(
  output: Output,
): { usage: Usage; actions: Json[]; said: string } | { failure: string } {
  const events = objects(output.stdout.split('\n').map(parseJson))
  const last = (type: string): Json | undefined => events.findLast((event) => event.type === type)
  const completed = last('turn.completed')
  if (!completed) return { failure: string(object(last('turn.failed')?.error).message) || lastWords(output) }

  const { input_tokens, output_tokens } = object(completed.usage)
  const usage = { inputTokens: number(input_tokens), outputTokens: number(output_tokens) }
  const items = objects(events.map(({ item }) => item))
  const actions = items.filter(({ type }) => !/^(agent_message|reasoning|error)$/.test(string(type)))
  return { usage, actions, said: string(items.findLast(({ type }) => type === 'agent_message')?.text) }
}

function replyIn(output: Output): ModelReply {
  const turn = readTurn(output)
  if ('failure' in turn) return turn
  const { usage, actions, said } = turn
  if (actions[0])
    return { usage, failure: `it used a tool (${string(actions[0].type)}), and should have had none` }
  return { usage, answer: parseJson(said) }
}

/** Warnings come first, and say nothing of why it failed. */
function lastWords({ stderr }: Output): string {
  return stderr.replace(/^WARNING\b.*/gm, '')
}
