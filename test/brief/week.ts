import { brief } from '../../src/actions/agents/brief'
import { point } from '../../src/actions/point'
import { respond } from '../../src/hooks/respond'
import { HOOK_PAYLOADS } from '../support/hosts'
import { scratchProject } from '../support/project'
import type { Beat, SessionOptions } from '../support/sessions'
import { writeClaudeSession } from '../support/sessions'

const RED = '  1 failing\n  1) limiter resets:\n     AssertionError: expected 429 to equal 200'

/** A last day that ends on a red test, with a to-do open. */
export const RED_DAY: Beat[] = [
  { person: 'Add a rate limiter to the API.' },
  { edit: 'src/limit.js' },
  { assistant: 'The limiter counts requests by address.' },
  { person: 'Make the window reset after a minute.' },
  { todos: { 'Count requests': true, 'Reset the window': false } },
  { edit: 'src/limit.js' },
  { run: 'npm test', prints: RED, exit: 1 },
  { assistant: 'The reset uses the wrong clock, I think.' },
  { person: "ok, let's stop here" },
  { assistant: 'Sure, see you tomorrow!' },
]

/** A repo that has been pointed at, and a way to hold a session in it on a day of March. */
export async function startWeek() {
  const project = scratchProject({ 'src/limit.js': 'export const limit = 1\n', 'README.md': '# Shop\n' })
  await point(project.owner)
  const { machine, repo, agent } = project
  const session = (day: number, beats: Beat[], more: Partial<SessionOptions> = {}) =>
    writeClaudeSession(machine.home, {
      directory: repo.root,
      at: `2026-03-${String(day).padStart(2, '0')}T10:00:00Z`,
      branch: 'main',
      beats,
      ...more,
    })
  const hook = async (event: 'start' | 'end', directory = repo.root): Promise<string> => {
    const payload = HOOK_PAYLOADS['claude-code'](event, { conversation: 'next', directory, path: '' })
    const { stdout, stderr } = await respond(machine, {
      named: 'claude-code',
      payload,
      cwd: '/',
      parentPid: 1,
    })
    if (stderr) throw new Error(stderr)
    return stdout ? JSON.parse(stdout).hookSpecificOutput.additionalContext : ''
  }
  return { ...project, session, hook, briefed: async () => (await brief(agent)).text }
}
