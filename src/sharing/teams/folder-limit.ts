import { encodeAbiParameters, type Hex, keccak256, parseAbiParameters } from 'viem'
import { deriveSecret } from '../../chain/wallet/derive'
import { checkLimit } from '../../limits'
import { listBranches } from '../../repo/branches'
import type { Repo } from '../../repo/find-repo'
import { listRoots } from '../../repo/history-roots'
import type { FolderGrant } from '../../store/memory/scope'
import type { FolderLimit } from './team-records'

/** Keeps the code that carries the list short enough to paste. */
const MOST_CHARACTERS = 2000

/** Returns the limit to some folders of a repo. They are sorted, so that one list has one hash. */
export async function limitTo(repo: Repo, grants: readonly FolderGrant[]): Promise<FolderLimit> {
  const folders = grants.map(({ folder }) => folder).sort()
  checkLimit('The list of folders', folders.join('').length, MOST_CHARACTERS)
  const tip = (await listBranches(repo)).get(grants[0]?.branch ?? '')
  const roots = await listRoots(repo, tip ? [tip] : [])
  return { repo: repo.name, root: roots.at(-1)?.sha ?? '', folders }
}

/** Returns the salt that hides an invite's limit. It follows from the invite's key, so a code need not carry it. */
export function limitSalt(inviteKey: Hex): Hex {
  return deriveSecret(inviteKey, 'only')
}

/** Returns what stands for a limit on the chain. */
export function limitHash({ repo, root, folders }: FolderLimit, salt: Hex): Hex {
  const types = parseAbiParameters('bytes32, string, string, string[]')
  return keccak256(encodeAbiParameters(types, [salt, repo, root, folders]))
}
