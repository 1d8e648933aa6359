import type { Machine } from '../../machine'
import type { DocumentKind, Team, TeamDocument } from './team-records'
import { storedTeam, updateTeam } from './team-records'

type Hex = `0x${string}`

/** The current one of each kind, and one that is on its way to the chain, with room for a failed try. */
const KEPT_OF_EACH_KIND = 4

/** Returns the document with this hash, if this machine has it. */
export function findDocument(machine: Machine, team: Team, hash: Hex | null): TeamDocument | undefined {
  return hash ? storedTeam(machine, team)?.documents?.find((each) => each.hash === hash)?.document : undefined
}

/** Keeps a document, so that this machine can apply it, and give it to a hub that lacks it. */
export function keepDocument(
  machine: Machine,
  team: Team,
  kind: DocumentKind,
  hash: Hex,
  document: TeamDocument,
): void {
  updateTeam(machine, team, ({ documents = [] }) => {
    const others = documents.filter((each) => each.hash !== hash)
    const older = others.filter((each) => each.kind === kind).slice(0, KEPT_OF_EACH_KIND - 1)
    return { documents: [{ kind, hash, document }, ...older, ...others.filter((each) => each.kind !== kind)] }
  })
}
