import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { requireOwner } from '../../../src/access/admit'
import { claim } from '../../../src/actions/claim'
import { done } from '../../../src/actions/done'
import { remember } from '../../../src/actions/remember'
import { muteTeam } from '../../../src/actions/teams/mute-team'
import { sendChanges } from '../../../src/actions/teams/send-changes'
import { sync } from '../../../src/actions/teams/sync'
import { endSilence } from '../../../src/remote/owner-notes'
import { sendSlices } from '../../../src/team/sync-teams'
import { grouped } from '../../../src/text/phrases'
import { BIN } from '../../../test/support/cli'
import { startAgent } from '../../../test/support/mcp'
import type { LargeTeam, Member, Question } from '../../support/large-team'
import { median, type Row } from '../../support/row'
import { search } from '../../support/subject'
import { against, node, race, timed } from '../../support/timing'

const SILENCES = 5

/** Times a new fact from its writing until the hub has it on disk, as a running server sends it. */
export async function oneFact({ smallest, largest }: LargeTeam): Promise<Row[]> {
  const send =
    ({ context: base }: Member) =>
    async (): Promise<void> => {
      // So that no look for new commits or sessions, which is not the sync's work, falls into a round.
      const context = { ...base, lookEvery: Infinity }
      requireOwner(context, 'sync')
      await remember(context, { fact: `Ticket ${randomUUID()} was closed.` })
      const [report] = await sendSlices(context, { unattended: true })
      if (report?.sent !== 1) throw new Error(`One fact was not sent: ${JSON.stringify(report)}`)
    }
  for (const { context } of [largest, smallest]) await sendChanges(context)
  const times = await race(25, send(largest), send(smallest))
  return [
    against(
      `Syncing one fact, in a slice of ${grouped(largest.turns)}`,
      `of ${grouped(smallest.turns)}`,
      times,
    ),
  ]
}

/** Freezes the hub, so that it takes connections and says nothing, and times the next two searches. */
export async function silentHub({ smallest, hub }: LargeTeam, question: Question): Promise<Row[]> {
  const { context, team, env } = smallest
  const agent = await startAgent({ ...smallest, env: { ...env, KNOS_ASK_TIMEOUT: '' } })
  const time = async (round: number, isLeftOut: boolean): Promise<number> =>
    timed(async () => {
      const { unanswered } = await search(agent, question(round))
      if (Boolean(unanswered) !== isLeftOut) throw new Error(`The reply's \`unanswered\` is ${unanswered}.`)
    })
  const times = { first: [] as number[], next: [] as number[], muted: [] as number[] }
  await search(agent, question(0))
  process.kill(hub, 'SIGSTOP')
  try {
    for (let round = 1; round <= SILENCES; round++) {
      endSilence(context.machine, team.address)
      times.first.push(await time(round, true))
      for (let again = 0; again < 5; again++) {
        times.next.push(await time(round, true))
        await muteTeam(context, { muted: true })
        times.muted.push(await time(round, false))
        await muteTeam(context, { muted: false })
      }
    }
  } finally {
    process.kill(hub, 'SIGCONT')
    await agent.close()
    endSilence(context.machine, team.address)
  }
  const added = (some: number[]): string => `${(median(some) - median(times.muted)).toFixed(0)} ms`
  const baseline = `with the team muted, ${median(times.muted).toFixed(1)} ms in all`
  return [
    { work: 'What a silent hub adds to one `search`', knos: added(times.first), baseline },
    { work: 'And to the next', knos: added(times.next), baseline },
  ]
}

/** Times the built edit hook while every other member holds a claim. */
export async function editHook({ members, smallest }: LargeTeam): Promise<Row[]> {
  const others = members.filter((member) => member !== smallest)
  for (const { context, name } of others)
    await claim(context, { topic: name, paths: [`src/${name}.js`], renew: true })
  await sync(smallest.context)
  const { cwd } = smallest
  const edit = { hook_event_name: 'PreToolUse', session_id: 'bench', cwd, tool_name: 'Edit' }
  const hook = (name: string): string =>
    node(
      smallest,
      [BIN, 'hook', 'claude-code'],
      JSON.stringify({ ...edit, tool_input: { file_path: join(cwd, `src/${name}.js`) } }),
    ).stdout
  const held = (round: number): void => {
    // A hook that fails is quick, and says nothing.
    if (!hook(others[round % others.length]?.name ?? '').includes('deny'))
      throw new Error('The edit was allowed.')
  }
  const [free = 0, denied = 0, bare = 0] = await race(
    25,
    (round) => hook(`free-${round}`),
    held,
    () => node(smallest, ['-e', '0']),
  )
  for (const { context } of others) await done(context, {})
  return [
    against(`The edit hook, among ${others.length} teammates' claims`, 'bare Node', [free, bare]),
    against('The same, on a path that one of them holds', 'bare Node', [denied, bare]),
  ]
}
