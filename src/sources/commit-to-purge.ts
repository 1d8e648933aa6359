import { KnosError } from '../errors'
import type { Checkout } from '../project/project'
import { readCommits } from '../repo/commits'
import { existingCommits } from '../repo/history-roots'
import { commitsStarting } from '../store/memory/commits'
import { textsOfCommit } from '../store/memory/purge'
import { isShaPrefix } from '../text/sha-prefix'
import { splitMessage } from './split-text'

/** A commit's passages, as stored or as they would be. It has none if neither knos nor git has its text. */
export type CommitToPurge = { sha: string; texts: string[] }

/** Returns the one commit whose sha starts so, whether a branch reaches it, only git has it, or only knos. */
export async function commitToPurge(
  { repo, store }: Checkout,
  prefix: string,
): Promise<CommitToPurge | undefined> {
  if (!isShaPrefix(prefix)) return undefined
  const stored = commitsStarting(store, prefix)
  // git would take the name of a branch too, and refuses a prefix that two objects have.
  const inGit = (await existingCommits(repo, [prefix]).catch(() => [])).filter((sha) =>
    sha.startsWith(prefix),
  )
  const [sha, other] = new Set([...stored.map((commit) => commit.sha), ...inGit])
  if (other)
    throw new KnosError('unknown_id', `More than one commit starts with ${prefix}.`, {
      hint: 'Give more of the sha.',
    })
  if (!sha) return undefined
  const texts = stored.flatMap(({ origin }) => textsOfCommit(store, origin))
  for await (const { message } of readCommits(repo, inGit))
    texts.push(
      ...splitMessage(message).map(({ start, end }) => message.slice(start, end).trim().toWellFormed()),
    )
  return { sha, texts: [...new Set(texts)] }
}
