import { isAbsolute, join } from 'node:path'
import { readSmallText, statOf } from '../../hosts/disk'
import type { Landmark, Step, Transcript } from '../../hosts/history/history'
import { type Location, listProjectFolders } from '../../project/folder'
import type { Checkout } from '../../project/project'
import { gitNow } from '../../repo/git-now'
import { relativeToRoots } from '../../repo/paths'
import { hasCommit, hasPath } from '../../store/memory/histories'
import { state } from '../../store/memory/state'
import { parentsOf } from './repo-roots'

// A session may have been held in a worktree that was removed, or in the repo before it moved, with knos never
// seeing that folder. It is this repo's if it names a commit that this repo has, and no other project could claim it.

/** How far into a transcript to look for a commit. */
const STEPS = 3000

type Clues = { landmarks: Landmark[]; paths: Set<string> }

/** Returns the vanished worktrees that sessions have shown to be this repo's. */
export function lostRoots({ store }: Checkout): string[] {
  return state.get<string[]>(store, 'lost roots') ?? []
}

/** Returns a function that gives the top of this repo's vanished worktree in which a transcript began, if it did. */
export function lostRootFinder(
  checkout: Checkout,
  isKnown: (session: string) => boolean,
): (transcript: Transcript, start: Step) => string | undefined {
  const { machine, store, folder } = checkout
  let projects: Location[] | undefined
  return (transcript, { directory, session }) => {
    if (!isAbsolute(directory) || statOf(directory)) return undefined
    const known = lostRoots(checkout).find((root) => relativeToRoots([root], directory) !== undefined)
    if (isKnown(session)) return known
    projects ??= listProjectFolders(machine).flatMap((each) => (each.folder === folder ? [] : each.clones))
    if (
      projects.some(
        ({ roots, formerRoots }) => relativeToRoots([...roots, ...formerRoots], directory) !== undefined,
      )
    )
      return undefined

    const { landmarks, paths } = cluesIn(transcript)
    // Another session has vouched for the folder. It may have held another repo since, so this one must not object.
    if (landmarks.length === 0) return known
    const ours = landmarks.filter((each) => hasCommit(store, each) && hasRemote(checkout, each))
    const [proof] = ours.slice(-1)
    if (!proof || projects.some((project) => alsoHas(checkout, project, proof.hash))) return undefined
    const root = known ?? topOf(checkout, directory, paths)
    if (root && !known) store.write(() => state.set(store, 'lost roots', [...lostRoots(checkout), root]))
    return root
  }
}

function cluesIn(transcript: Transcript): Clues {
  const clues: Clues = { landmarks: [], paths: new Set() }
  let steps = 0
  for (const { events } of transcript.read()) {
    for (const event of events)
      if (event.type === 'landmark') clues.landmarks.push(event)
      else if (event.type === 'touch' && !event.doubtful) clues.paths.add(event.path)
    if (++steps === STEPS) break
  }
  return clues
}

/** A fork has the commits of the repo that it came from, under another name. */
function hasRemote({ repo }: Checkout, { remote = '' }: Landmark): boolean {
  const nameOf = (url: string): string =>
    url
      .trim()
      .replace(/(?:\.git)?\/?$/, '')
      .split(/[:/]/)
      .slice(-2)
      .join('/')
      .toLowerCase()
  const urls = readSmallText(join(repo.commonDir, 'config')).match(/(?<=^\s*url = ).+/gm)
  return !remote || !urls || urls.map(nameOf).includes(nameOf(remote))
}

function alsoHas({ repo }: Checkout, { commonDir }: Location, hash: string): boolean {
  const args = ['rev-list', '--no-walk', '--ignore-missing', '--missing=allow-any', `${hash}^{commit}`, '--']
  return gitNow(repo, ['--git-dir', commonDir, ...args]).length > 0
}

/** A session may begin below the top. Taking the wrong folder for it would hide what is private, so a tie gives none. */
function topOf({ repo, store }: Checkout, directory: string, paths: ReadonlySet<string>): string | undefined {
  const isThere = (root: string, path: string): boolean => {
    const inside = relativeToRoots([root], path)
    return inside !== undefined && (hasPath(store, inside) || statOf(join(repo.root, inside)) !== undefined)
  }
  const [best, next] = [directory, ...parentsOf(directory)]
    .filter((root) => !statOf(root) && isThere(root, directory))
    .map((root) => ({ root, votes: [...paths].filter((path) => isThere(root, path)).length }))
    .sort((a, b) => b.votes - a.votes)
  return best?.votes === next?.votes ? undefined : best?.root
}
