import { LIMITS } from '../limits'
import { isWithin } from '../repo/paths'
import type { ExtraRules } from '../store/memory/hidden-by'

/** What a team may read of a repo: some folders, perhaps what rests on no path, and nothing that some rules hide. */
export type SharedArea = { folders: readonly string[]; hasPathless: boolean; rules: ExtraRules | undefined }

type Work = { topic: string | null; paths: string[] }

/** Returns what of a claim lies in an area, if any of it does. Its topic is judged as a fact on its paths would be. */
export function sharedPart(
  { topic, paths }: Work,
  { folders, hasPathless, rules }: SharedArea,
): Work | undefined {
  const isShown = (path: string): boolean =>
    folders.some((folder) => isWithin(path, folder)) && !rules?.hides(path)
  // A claim on a folder holds the shared ones inside it.
  const parts = paths.flatMap((path) =>
    isShown(path) ? [path] : folders.filter((folder) => isWithin(folder, path) && isShown(folder)),
  )
  const isInside = paths.length > 0 ? paths.every(isShown) : hasPathless
  const shown = isInside && topic !== null && !rules?.isNamedIn(topic) ? topic : null
  return parts.length > 0 || shown !== null
    ? { topic: shown, paths: [...new Set(parts)].slice(0, LIMITS.paths) }
    : undefined
}
