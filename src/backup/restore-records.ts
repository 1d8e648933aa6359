// The small databases of the whole machine. Where both sides have an entry, this machine's stands.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from '../machine'
import { knosHome } from '../machine'
import { openMarket } from '../market/database'
import { keepDefaultNetwork, keptDefaultNetwork } from '../sharing/kept-network'
import { listPeers, savePeer } from '../sharing/machine-database'
import type { Team } from '../sharing/teams/team-records'
import { everyTeam, saveTeam, storedTeam, updateTeam } from '../sharing/teams/team-records'
import { closing, insertMissing, placeDatabase } from '../store/copy'
import type { Database } from '../store/database'
import type { Row } from '../store/snapshot-file'

/** Restores the owners and teams that were joined, and what was bought and sold. With `addsTo` off, a list that is here is left alone. */
export function restoreRecords(machine: Machine, staged: Machine, addsTo: boolean): void {
  const mustMerge = (name: string): boolean => {
    const copy = join(knosHome(staged), name)
    return existsSync(copy) && !placeDatabase(copy, join(knosHome(machine), name))
  }
  if (mustMerge('sharing.db') && addsTo) mergeSharing(machine, staged)
  if (mustMerge('teams.db') && addsTo) for (const team of everyTeam(staged)) mergeTeam(machine, team)
  if (mustMerge('market.db'))
    closing(openMarket(staged), (copy) => closing(openMarket(machine), (market) => mergeMarket(market, copy)))
}

function mergeSharing(machine: Machine, staged: Machine): void {
  const network = keptDefaultNetwork(staged)
  if (network && !keptDefaultNetwork(machine)) keepDefaultNetwork(machine, network)
  const known = new Set(listPeers(machine).map(({ owner }) => owner))
  for (const peer of listPeers(staged)) if (!known.has(peer.owner)) savePeer(machine, peer)
}

function mergeTeam(machine: Machine, team: Team): void {
  if (!storedTeam(machine, team)) {
    saveTeam(machine, (teams) => {
      const isTaken = teams.some(({ name }) => name === team.name)
      return isTaken ? { ...team, name: `${team.name}-${team.address.slice(2, 6).toLowerCase()}` } : team
    })
    return
  }
  updateTeam(machine, team, ({ documents = [] }) => ({
    documents: [
      ...documents,
      ...(team.documents ?? []).filter(({ hash }) => documents.every((own) => own.hash !== hash)),
    ],
  }))
}

/** A sale on record keeps its payment from buying twice. */
function mergeMarket(market: Database, copy: Database): void {
  market.write(() => {
    for (const table of ['settings', 'sales', 'jobs'])
      insertMissing(market, table, copy.all<Row>(`SELECT * FROM ${table}`))
  })
}
