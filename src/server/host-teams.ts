import type { Context } from '../access/context'
import { errorCode, toKnosError } from '../errors'
import type { Hub } from '../hub/hub'
import { closeHub, isOpen } from '../hub/hub'
import { recordHubUrl, startHub, sweep } from '../hub/upkeep'
import type { Signer } from '../sharing/own-wallet'
import { cachedOf } from '../sharing/teams/team-cache'
import type { Team } from '../sharing/teams/team-records'
import { listTeams } from '../sharing/teams/team-records'
import { DAY, SECOND } from '../text/time'

/** A team that `serve` is the hub of. `url` is where its members are sent. */
export type HostedTeam = { team: string; address: string; url: string; slices: number }

export type Hosting = { teams: HostedTeam[]; close(): void }

const RETRY_MS = 30 * SECOND

/** Hosts each team whose hub this wallet is. `urlFor` says where members can reach it. One whose chain is down is tried again. */
export async function hostTeams(
  context: Context,
  signer: Signer,
  urlFor: (team: Team) => Promise<string>,
): Promise<Hosting> {
  const { machine, onNotice } = context
  const hubs = new Map<string, Hub>()
  const timers = new Set<NodeJS.Timeout>()
  const teams: HostedTeam[] = []
  let isClosed = false
  const report = (team: Team, thrown: unknown): void => {
    const { message, hint } = toKnosError(thrown)
    if (!isClosed) onNotice(`${team.name}: ${message} ${hint}`)
  }

  async function host(team: Team): Promise<void> {
    try {
      const open = hubs.get(team.address)
      const started = open
        ? { hub: open, url: cachedOf(machine, team).pin?.url }
        : await startHub(context, team, signer)
      if (!started) return
      const { hub } = started
      hubs.set(team.address, hub)
      if (isClosed) return closeHub(hub)
      const url = await urlFor(team)
      if (url !== started.url) await recordHubUrl(hub, signer, url)
      teams.push({ team: team.name, address: team.address, url, slices: hub.slices.size })
      const tidy = (): unknown => isOpen(hub) && sweep(hub).catch((error: unknown) => report(team, error))
      tidy()
      timers.add(setInterval(tidy, DAY).unref())
    } catch (error) {
      report(team, error)
      if (!isClosed && errorCode(error) !== 'no_such_team')
        timers.add(setTimeout(host, RETRY_MS, team).unref())
    }
  }

  await Promise.all(listTeams(machine).map(host))
  return {
    teams,
    close(): void {
      isClosed = true
      for (const timer of timers) clearTimeout(timer)
      for (const hub of hubs.values()) closeHub(hub)
    },
  }
}
