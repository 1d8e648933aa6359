import type { Context } from '../access/context'
import { errorCode, KnosError, messageOf } from '../errors'
import { callHub } from '../remote/hub/call-hub'
import type { HubFact, RequestOf } from '../remote/hub/routes'
import { idInTeam } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { counted } from '../text/phrases'
import { genuineFacts } from './team-facts'

export type FetchOptions = { signal?: AbortSignal; only?: (fact: HubFact) => boolean }

/** Returns every fact that a team's hub shows this member, if its author signed it. Throws if the hub cannot be asked. */
export async function fetchTeamFacts(
  { machine, onNotice }: Context,
  team: Team,
  repo: RequestOf<'facts'>['repo'],
  { signal, only = () => true }: FetchOptions = {},
): Promise<(HubFact & { name: string })[]> {
  // By id, since a sync between two pages can move a fact from one to the next.
  const sent = new Map<string, HubFact>()
  for (let skip: number | null = 0; skip !== null; ) {
    const request: RequestOf<'facts'> = { only: team.only, repo, skip }
    const { reply: page } = await callHub(machine, team, 'facts', request, { signal }).catch(
      (error: unknown) => {
        throw errorCode(error) === 'unreachable' ? unanswered(team, error) : error
      },
    )
    const before = sent.size
    for (const fact of page.facts) sent.set(idInTeam(fact.owner, fact.signed.fact.id), fact)
    if (page.next !== null && (page.next <= skip || sent.size === before))
      throw new KnosError('hub_failed', `${team.name}'s hub gave the same facts again.`, {
        hint: 'Try again later, or tell whoever runs it.',
      })
    skip = page.next
  }
  const wanted = [...sent.values()].filter(only)
  const genuine = await genuineFacts(machine, team, wanted)
  if (genuine.length < wanted.length)
    onNotice(
      `Left out ${counted(wanted.length - genuine.length, 'fact')} that no member of ${team.name} signed.`,
    )
  return genuine
}

function unanswered({ name }: Team, cause: unknown): KnosError {
  return new KnosError('unreachable', `${name}'s hub did not answer. ${messageOf(cause)}`, {
    hint: 'Try again later, or tell whoever runs it.',
    cause,
  })
}
