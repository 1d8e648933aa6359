import { networkFacts } from '../chain/network-choice'
import type { Machine } from '../machine'
import { callHub } from '../remote/hub/call-hub'
import { findHub } from '../remote/hub/find-hub'
import { signStatement } from '../remote/hub/signatures'
import type { Changes, Manifest } from '../remote/hub/slice-shapes'
import { keptAccount } from '../remote/kept-account'
import type { Team } from '../sharing/teams/team-records'
import { refreshGiven } from '../team/refresh-given'
import { sha256 } from '../text/sha256'
import { formerMachines } from './former-machines'

/** Has a team's hub erase what this wallet sent from the machines that this one was restored from. Returns the repos' names. */
export async function retireFromHub(machine: Machine, team: Team): Promise<string[]> {
  const former = Object.keys(formerMachines(machine))
  const account = keptAccount(machine)
  const { pin, block } = await findHub(machine, team)
  const given = await refreshGiven(machine, team, { pin })
  const slices = (given?.slices ?? []).filter(
    ({ owner, place }) => owner === account.address && former.some((id) => place.startsWith(`${id}-`)),
  )
  for (const { place, repo } of slices) {
    const { last } = (await callHub(machine, team, 'items', { place, after: PAST_EVERY_KEY }, { pin })).reply
    const changes = JSON.stringify({ remove: [], add: [], erase: true } satisfies Changes)
    const manifest: Manifest = {
      chainId: networkFacts(team.network.name).chainId,
      hubEpoch: pin.hubEpoch,
      place,
      repo,
      number: last + 1,
      after: null,
      // A batch with no grants erases its slice.
      grants: [],
      rules: pin.rules,
      changes: sha256(changes),
    }
    const signature = await signStatement(account, { kind: 'Manifest', team: team.address, value: manifest })
    await callHub(machine, team, 'batch', { manifest, signature, changes, block }, { pin })
  }
  if (slices.length > 0) await refreshGiven(machine, team, { pin })
  return slices.map(({ repo }) => repo.name)
}

/** Only the slice's number is wanted, and none of its items. */
const PAST_EVERY_KEY = 'g'
