import { join } from 'node:path'
import { number, string } from '../json'
import type { DoTask } from '../model/model'
import { resultIn, usageOf } from './ask-sealed'
import { claudeHome } from './home'

export const limitsCost = true

/** `--safe-mode` would also drop the repo's own instructions, which are part of the task. */
export const doTask: DoTask = async (client, { prompt, model, allow, dollars, memory }) => {
  const home = claudeHome(client.machine)
  const settings = {
    disableAllHooks: true,
    autoMemoryEnabled: false,
    claudeMdExcludes: [join(home, 'CLAUDE.md'), join(home, 'rules/**')],
    // The web has the repo's later commits.
    permissions: {
      allow: ['mcp__knos', ...allow.map((command) => `Bash(${command}:*)`)],
      deny: ['WebFetch', 'WebSearch'],
    },
  }
  const { stdout, stderr } = await client.run(
    [
      ...['--print', '--output-format=json', '--no-session-persistence', '--disable-slash-commands'],
      '--permission-mode=acceptEdits',
      `--settings=${JSON.stringify(settings)}`,
      `--max-budget-usd=${dollars}`,
      '--strict-mcp-config',
      `--mcp-config=${JSON.stringify({ mcpServers: memory ? { knos: memory.server } : {} })}`,
      ...(memory ? [`--append-system-prompt=${memory.brief}`] : []),
      ...(model ? [`--model=${model}`] : []),
    ],
    { input: prompt, env: { CLAUDECODE: undefined } },
  )
  const result = resultIn(stdout)
  if (!result) return { failure: stderr || stdout }
  const work = { turns: number(result.num_turns), usage: usageOf(result) }
  if (result.subtype === 'error_max_budget_usd') return { ...work, cutShort: `it had spent $${dollars}` }
  return result.is_error ? { failure: string(result.result) || string(result.subtype) } : work
}
