import { fakeToken } from '../support/property'
import { type Plant, RULES, SEEN_SECRET, type World } from './world'

/** A team may be given every fact, and those with no path come with the whole repo. */
export type Grant = Omit<World['grant'], 'folders'> & {
  folders: readonly string[]
  allFacts?: boolean
  pathless?: boolean
}

/** The access rules, written again without any of the product's code. */
export function oracleFor(world: World, wasMoved: boolean) {
  const byRule = (path: string) => world.rules.some((rule) => RULES[rule].test(path))
  const names: string[] = Object.values(world.rename)
  const isMarked = (path: string) => byRule(path) || (wasMoved && names.includes(path) && names.some(byRule))
  const isPrivatePath = (path: string) => isMarked(path) || /\.env$|\.PEM$/.test(path)
  const isPrivate = ({ paths, aside, touched = [] }: Plant) =>
    paths.some(isPrivatePath) ||
    touched.some(isMarked) ||
    [fakeToken(), SEEN_SECRET].includes(aside) ||
    isMarked(aside)
  const inGrant =
    ({ folders }: Grant) =>
    (path: string) =>
      folders.some((folder) => folder === '.' || path.startsWith(`${folder}/`))

  const agentSees = (plant: Plant) => plant.kind !== 'nowhere' && plant.here && !isPrivate(plant)
  const teammateSees = (plant: Plant, grant: Grant) => {
    const { kind, paths, onMain, touched = [], byOwner, personal, here } = plant
    const inside = inGrant(grant)
    const isPlaced = paths.length > 0 ? paths.every(inside) : grant.pathless && !personal
    const mayComeAlong = (path: string) =>
      inside(path) ||
      grant.commits === 'touching' ||
      (grant.commits === 'related' && /^test\/|^CHANGELOG/.test(path))
    const allowed = {
      file: onMain && paths.every(inside),
      commit: onMain && paths.some(inside) && paths.every(mayComeAlong),
      fact: here && isPlaced && (byOwner || grant.sessions || grant.allFacts),
      session: grant.sessions && !plant.isError && touched.length > 0 && touched.every(inside),
      nowhere: false,
    }
    return Boolean(allowed[kind]) && !isPrivate(plant)
  }
  /** A reader who is limited to one folder gets no more of a wider grant than a plain grant of that folder would give. */
  const limitedTo = (folder: string, grant: Grant): Grant =>
    grant.folders.includes('.')
      ? {
          folders: [folder],
          commits: grant.commits === 'strict' ? 'strict' : 'related',
          sessions: false,
          allFacts: grant.allFacts || grant.sessions,
        }
      : { ...grant, folders: grant.folders.filter((each) => `${each}/`.startsWith(`${folder}/`)) }
  return { limitedTo, agentSees, teammateSees, isPrivatePath, inGrant }
}
