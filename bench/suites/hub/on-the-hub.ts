import { withChain } from '../../../src/chain/chain'
import { checkRead, type HeldFolder } from '../../../src/chain/teams/check-read'
import { withEveryProject } from '../../../src/project/every-project'
import { askHub } from '../../../src/team/ask-hub'
import { refreshGiven } from '../../../src/team/refresh-given'
import { listTeamShares } from '../../../src/team/slice-terms'
import { startAgent } from '../../../test/support/mcp'
import type { LargeTeam, Member, Question } from '../../support/large-team'
import { cpuOf, peakMegabytesOf } from '../../support/process-use'
import { median, type Row } from '../../support/row'
import { search } from '../../support/subject'
import { against, race, timed, type Work } from '../../support/timing'

const ROUNDS = 100
const BURSTS = 3
/** What a member's plain `search` asks a hub for: twice its five answers. */
const LIMIT = 10

async function ask({ context, team }: Member, subject: string): Promise<void> {
  const { answers } = await askHub(
    context.machine,
    team,
    {},
    { tool: 'search', subject, extra: { limit: LIMIT } },
  )
  if (answers.length === 0) throw new Error(`The hub has no answer to "${subject}"`)
}

/** Times a member's plain `search`, in turns with the chain's call and a search of one memory that has every turn. */
export async function oneSearch(
  { members, smallest, alone, hub }: LargeTeam,
  question: Question,
): Promise<Row[]> {
  const held = await Promise.all(
    members.map(({ context, team }) =>
      withEveryProject(context.machine, (all): HeldFolder[] =>
        all.flatMap((each) => listTeamShares(each, team)),
      ),
    ),
  )
  const folders = held.flat()
  const cold = await timed(() => ask(smallest, question(2 * ROUNDS)))
  const [member, local] = await Promise.all([startAgent(smallest), startAgent(alone)])
  const spent = { hub: [] as number[], member: [] as number[], local: [] as number[] }
  const counting =
    (pids: Partial<Record<keyof typeof spent, number>>, work: Work): Work =>
    async (round) => {
      const before = Object.entries(pids).map(([name, pid]) => ({ name, pid, cpu: cpuOf(pid) }))
      await work(round)
      for (const { name, pid, cpu } of before) spent[name as keyof typeof spent].push(cpuOf(pid) - cpu)
    }
  const { team, context } = smallest
  const [viaHub = 0, call = 0, here = 0] = await withChain(context.machine, team.network, (chain) =>
    race(
      ROUNDS,
      counting({ hub, member: member.pid }, async (round) => {
        const { receipts } = await search(member, question(round))
        if (!receipts?.length) throw new Error('The hub did not answer.')
      }),
      () => checkRead(chain, { team: team.address, reader: team.address, folders }),
      counting({ local: local.pid }, (round) => search(local, question(round))),
    ),
  )
  await Promise.all([member.close(), local.close()])
  const cpu = (name: keyof typeof spent): number => median(spent[name].slice(-ROUNDS))
  return [
    against(`A member's \`search\`, beyond ${call.toFixed(0)} ms for the chain's call`, 'local', [
      viaHub - call,
      here,
    ]),
    against("The hub's CPU for it", 'local', [cpu('hub'), cpu('local')]),
    { work: "The member's CPU for it", knos: `${cpu('member').toFixed(0)} ms` },
    { work: 'The first search after the hub starts', knos: `${cold.toFixed(0)} ms` },
  ]
}

/** Has every member ask at the same moment, and then fetch what a change would tell them. */
export async function allAtOnce({ members, hub }: LargeTeam, question: Question): Promise<Row[]> {
  const burst = async (
    work: string,
    each: (member: Member, round: number) => Promise<unknown>,
  ): Promise<Row> => {
    const rounds: { time: number; cpu: number; failed: number }[] = []
    // The first burst signs everybody in.
    for (let round = 0; round <= BURSTS; round++) {
      const [before, start] = [cpuOf(hub), performance.now()]
      const first = 1000 + round * members.length
      const replies = await Promise.allSettled(members.map((member, at) => each(member, first + at)))
      const failed = replies.filter(({ status }) => status === 'rejected').length
      rounds.push({ time: performance.now() - start, cpu: cpuOf(hub) - before, failed })
    }
    const usual = (figure: 'time' | 'cpu'): string =>
      median(rounds.slice(1).map((round) => round[figure])).toFixed(0)
    const failed = Math.max(...rounds.map((round) => round.failed))
    return {
      work,
      knos: `at most ${failed} failed; the last took ${usual('time')} ms, and the hub ${usual('cpu')} ms of CPU`,
    }
  }
  return [
    await burst('Every member asks at once', (member, round) => ask(member, question(round))),
    await burst('Every member is told of a change', ({ context, team }) =>
      refreshGiven(context.machine, team),
    ),
    { work: "The hub's peak memory", knos: `${peakMegabytesOf(hub).toFixed(0)} MB` },
  ]
}
