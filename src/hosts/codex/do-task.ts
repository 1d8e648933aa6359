import { string } from '../json'
import type { Assignment, DoTask } from '../model/model'
import { overriding, readTurn, serversOff } from './ask-sealed'

export const limitsCost = false

const ISOLATION = [
  ...['apps', 'hooks', 'memories', 'plugins'].map((feature) => `features.${feature}=false`),
  'approval_policy="never"',
  'notify=[]',
  'skills.include_instructions=false',
  // The web has the repo's later commits.
  'web_search="disabled"',
]

/** Not `knos`: settings are merged, so that would take on whatever the person's own entry has. */
const SERVER = 'mcp_servers.knos_memory'

/** Its sandbox lets it run any command inside the folder, so nothing has to be allowed by name. */
export const doTask: DoTask = async (client, { prompt, model, memory }) => {
  const servers = await serversOff(client, ISOLATION)
  if ('failure' in servers) return servers
  const output = await client.run(
    [
      ...['exec', '--json', '--ephemeral', '--sandbox=workspace-write'],
      ...overriding([
        ...ISOLATION,
        servers.setting,
        `developer_instructions=${JSON.stringify(memory?.brief ?? '')}`,
        ...serverSettings(memory),
      ]),
      ...(model ? [`--model=${model}`] : []),
      '-',
    ],
    { input: prompt },
  )
  const turn = readTurn(output)
  if ('failure' in turn) return turn
  // It does not count its turns, so this counts as Claude Code does: each use of a tool, and the last reply.
  return { turns: new Set(turn.actions.map(({ id }) => string(id))).size + 1, usage: turn.usage }
}

function serverSettings(memory: Assignment['memory']): string[] {
  if (!memory) return []
  const { command, args, env } = memory.server
  const variables = Object.entries(env).map(([name, value]) => [`env.${name}`, value] as const)
  const entry = { command, args, required: true, default_tools_approval_mode: 'approve' }
  return [...Object.entries(entry), ...variables].map(
    ([name, value]) => `${SERVER}.${name}=${JSON.stringify(value)}`,
  )
}
