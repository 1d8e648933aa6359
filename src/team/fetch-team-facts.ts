import type { Context } from '../access/context'
import { KnosError } from '../errors'
import { callHub } from '../remote/hub/call-hub'
import type { HubFact, ReplyOf, RequestOf } from '../remote/hub/routes'
import { idInTeam } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { counted } from '../text/phrases'
import { genuineFacts } from './team-facts'

/** Returns every fact that a team's hub shows this member, if its author signed it. Throws if the hub cannot be asked. */
export async function fetchTeamFacts(
  { machine, onNotice }: Context,
  team: Team,
  repo: RequestOf<'facts'>['repo'],
): Promise<(HubFact & { name: string })[]> {
  // By id, since a sync between two pages can move a fact from one to the next.
  const sent = new Map<string, HubFact>()
  for (let skip: number | null = 0; skip !== null; ) {
    const page: ReplyOf<'facts'> = (await callHub(machine, team, 'facts', { only: team.only, repo, skip }))
      .reply
    const before = sent.size
    for (const fact of page.facts) sent.set(idInTeam(fact.owner, fact.signed.fact.id), fact)
    if (page.next !== null && (page.next <= skip || sent.size === before))
      throw new KnosError('hub_failed', `${team.name}'s hub gave the same facts again.`, {
        hint: 'Try again later, or tell whoever runs it.',
      })
    skip = page.next
  }
  const genuine = await genuineFacts(machine, team, [...sent.values()])
  if (genuine.length < sent.size)
    onNotice(`Left out ${counted(sent.size - genuine.length, 'fact')} that no member of ${team.name} signed.`)
  return genuine
}
