import { isWithin } from '../repo/paths'
import type { FolderGrant, FormerFolder } from '../store/memory/scope'

/** What a seller puts up for sale. */
export type Offer = Pick<FolderGrant, 'clone' | 'lastClone'> & {
  /** Repo paths, or `.` for all of it. */
  folders: readonly string[]
  branch: string
  /** For one question, in millionths of USDC. */
  price: bigint
  /** The id of the project that is on offer. */
  project: string
  /** When it was made. */
  since: number
  /** Where its one folder was before it was moved. */
  formerly?: readonly FormerFolder[] | undefined
}

export const ANSWERS_PER_QUESTION = 5

/** Returns what a buyer may read: a teammate's default terms, and never session turns. */
export function grantsOf({
  folders,
  branch,
  formerly = [],
  clone,
  lastClone,
}: Pick<Offer, 'folders' | 'branch' | 'formerly' | 'clone' | 'lastClone'>): FolderGrant[] {
  return folders.map((folder) => ({
    folder,
    branch,
    commits: 'related',
    sessions: false,
    formerly,
    clone,
    lastClone,
  }))
}

/** Returns the part of today's offer that was also on offer when a buyer paid. It may have no folders. */
export function narrowOffer(offer: Offer, paidFor: readonly string[]): Offer {
  const covered = (folders: readonly string[], by: readonly string[]): string[] =>
    folders.filter((folder) => by.some((parent) => isWithin(folder, parent)))
  const folders = new Set([...covered(offer.folders, paidFor), ...covered(paidFor, offer.folders)])
  const isWhole = offer.folders.every((folder) => folders.has(folder))
  return { ...offer, folders: [...folders], formerly: isWhole ? offer.formerly : [] }
}

/** Returns the offer in words, for a buyer who has not paid yet. */
export function describeOffer(repo: string, { folders }: Offer): string {
  const where = folders.includes('.') ? repo : `${folders.join(', ')} in ${repo}`
  return `Up to ${ANSWERS_PER_QUESTION} cited answers to one question about ${where}. A question that finds nothing is still charged.`
}
