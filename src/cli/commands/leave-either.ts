import { KnosError } from '../../errors'
import { findKnown } from '../../sharing/known-people'
import { listPeers } from '../../sharing/machine-database'
import { listTeams } from '../../sharing/teams/team-records'
import type { Body } from '../command'

/** `leave` takes a joined owner or a team. Leaving a team cannot be undone, so one is never guessed. */
export const body: Body = async (invocation) => {
  const { machine } = invocation.context
  const [typed] = invocation.args
  const owners = listPeers(machine).map(({ owner, name }) => ({ address: owner, name }))
  const teams = listTeams(machine)
  const meansOwner = typed === undefined ? owners.length > 0 : findKnown(owners, typed).length > 0
  if (meansOwner || teams.length === 0) return (await import('./leave')).body(invocation)
  if (typed !== undefined && findKnown(teams, typed).length > 0)
    return (await import('./team/leave')).body(invocation)
  const names = [...teams, ...owners].map(({ name, address }) => name ?? address)
  throw new KnosError(
    'not_joined',
    typed === undefined ? 'No team was named.' : 'This machine has not joined that team or owner.',
    { hint: `Name one of: ${names.join(', ')}.` },
  )
}
