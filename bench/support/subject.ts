import type { Reply } from '../../src/reply'
import { knosJson, type Place } from '../../test/support/cli'
import { type Agent, startAgent } from '../../test/support/mcp'
import { scratchRepo } from '../../test/support/repo'
import { cleanEnv, scratchDir } from '../../test/support/scratch'

/** Returns a scratch home, standing in `root` or else in a new repo with one empty commit. */
export function scratchPlace(root?: string): Place & { home: string } {
  const home = scratchDir('home')
  return { home, cwd: root ?? scratchRepo({}).root, env: cleanEnv(home) }
}

/** Runs `knos point`, then `work` with a real MCP client on the built server. */
export async function withAgent<Result>(
  place: Place,
  work: (agent: Agent) => Promise<Result>,
): Promise<Result> {
  await knosJson(place, 'point')
  const agent = await startAgent(place)
  return work(agent).finally(agent.close)
}

export async function search(agent: Agent, query: string, more: object = {}): Promise<Reply> {
  const { data, failed, text } = await agent.call('search', { query, ...more })
  if (failed) throw new Error(text)
  return data
}
