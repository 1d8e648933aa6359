import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Context } from '../access/context'
import type { McpConnection } from '../mcp-client/connect'
import { notShared, type Reply } from '../reply'
import { defaultBranch } from '../repo/branches'
import { findRepo, type Repo } from '../repo/find-repo'
import { isWithin } from '../repo/paths'
import { chooseSubject } from './choose-subject'
import { demoFailed, type ScratchHome, scratchHome } from './scratch-home'

/** One thing that was done, and what knos said. A title starts a new part. */
export type DemoStep = { title?: string; actor: string; did: string; output: string }

export type DemoOptions = {
  /** The script that is `knos`. */
  bin: string
  onStep: (step: DemoStep) => void
  /** Settles if the demo must end early. It still clears up. */
  stopped: Promise<void>
}

export type DemoResult = { repo: string; folder: string; question: string; steps: DemoStep[] }

/** Runs the whole cycle on the context's repo, in two scratch homes, and returns each step. Throws if one misbehaves. */
export async function demo(
  { machine, cwd }: Context,
  { bin, onStep, stopped }: DemoOptions,
): Promise<DemoResult> {
  const repo = findRepo(machine, cwd)
  await defaultBranch(repo)
  const scratch = mkdtempSync(join(tmpdir(), 'knos-demo-'))
  const owner = scratchHome({ bin, env: machine.env, home: join(scratch, 'owner'), cwd: repo.root })
  const teammate = scratchHome({ bin, env: machine.env, home: join(scratch, 'teammate'), cwd: scratch })
  const steps: DemoStep[] = []
  const show = (step: DemoStep): void => {
    steps.push(step)
    onStep(step)
  }
  const interrupted = stopped.then(() =>
    Promise.reject(demoFailed('The demo was stopped.', 'Run it again to see the rest.')),
  )
  try {
    return {
      repo: repo.name,
      ...(await Promise.race([cycle(repo, owner, teammate, show), interrupted])),
      steps,
    }
  } finally {
    await Promise.all([owner.close(), teammate.close()])
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}

async function cycle(
  repo: Repo,
  owner: ScratchHome,
  teammate: ScratchHome,
  show: (step: DemoStep) => void,
): Promise<Pick<DemoResult, 'folder' | 'question'>> {
  let title: string | undefined
  const say = (actor: string, did: string, output: string): void => {
    show({ title, actor, did, output })
    title = undefined
  }
  const command = async (home: ScratchHome, ...args: string[]): Promise<void> =>
    say(home === owner ? 'owner' : 'teammate', `knos ${args.join(' ')}`, await home.knos(...args))
  const caller =
    (actor: string, agent: McpConnection) =>
    async (tool: string, input: Record<string, unknown>, expected: string): Promise<Reply> => {
      const { text, structured } = await agent.call(tool, input)
      say(actor, `${tool} ${JSON.stringify(input)}`, text)
      if (structured?.status !== expected)
        throw demoFailed(`${actor}'s ${tool} should have been ${expected}, and was not.`)
      return structured as Reply
    }

  title = 'Read the repo, and get a cited answer'
  await command(owner, 'point', '--no-sessions')
  const [preview, wallet, ...agents] = await Promise.all([
    owner.knos('share', '.', '--dry-run', '--json'),
    teammate.knos('wallet', '--json'),
    owner.agent('agent-one'),
    owner.agent('agent-two'),
    teammate.agent('their-agent'),
  ])
  const [one, two, theirs] = [
    caller('agent-one', agents[0]),
    caller('agent-two', agents[1]),
    caller('their-agent', agents[2]),
  ]
  const { folder, question, outside } = await chooseSubject(repo, JSON.parse(preview).files, agents[0])
  const asked = { query: question, limit: 1 }
  await one('search', asked, 'answered')

  title = 'One agent claims the work; another is withheld, then overrides'
  await one('claim', { topic: question }, 'claimed')
  await two('search', asked, 'withheld')
  await two('search', { ...asked, override: 'I was asked to review it' }, 'answered')

  title = 'Share a folder on chain with a teammate, who has a home and wallet of their own'
  const { address } = JSON.parse(wallet)
  const serving = await owner.start<{ url: string; owner: string }>('serve', '--port', '0')
  say('owner', 'knos serve --port 0', `Answering teammates at ${serving.url}.`)
  await command(owner, 'share', folder, '--with', address, '--for', '1h')
  await command(teammate, 'join', serving.url, '--owner', serving.owner, '--name', 'owner')

  title = "The teammate's agent gets that folder, and nothing else"
  const remote = { ...asked, on_behalf_of: address }
  const { answers } = await theirs('search', remote, 'answered')
  if (answers.some(({ paths }) => paths.some((path) => !isWithin(path, folder))))
    throw demoFailed(`An answer came from outside ${folder}.`)
  if (outside) await theirs('read', { ref: outside, from: 'owner' }, 'nothing')

  title = 'Unshare, and ask the same question again'
  await command(owner, 'unshare', folder, '--with', address)
  const { message } = await theirs('search', remote, 'not_shared')
  if (message !== notShared().message) throw demoFailed('The refusal said more than that nothing is shared.')
  await command(owner, 'audit', 'verify')
  return { folder, question }
}
