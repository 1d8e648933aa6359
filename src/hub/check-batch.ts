import { setImmediate } from 'node:timers/promises'
import { networkFacts } from '../chain/network-choice'
import type { KnosError } from '../errors'
import { isStatedBy } from '../remote/hub/signatures'
import type { Batch } from '../remote/hub/slice-shapes'
import { Changes } from '../remote/hub/slice-shapes'
import { isWithin } from '../repo/paths'
import { treesOf } from '../store/memory/list-slice'
import type { SliceItem } from '../store/memory/slice-item'
import { parseJson } from '../text/parse-json'
import { sha256 } from '../text/sha256'
import type { Hub } from './hub'
import { refusal } from './refusal'

type Hex = `0x${string}`

/** Returns a batch's changes. Throws unless its sender signed all of it for this team, and it keeps inside its manifest. */
export async function checkBatch(
  { team }: Hub,
  sender: Hex,
  { manifest, signature, changes: text }: Batch,
): Promise<Changes> {
  const isOwn = await isStatedBy(sender, { kind: 'Manifest', team: team.address, value: manifest }, signature)
  if (!isOwn || manifest.changes !== sha256(text)) throw badSlice('its sender did not sign it')
  if (manifest.chainId !== networkFacts(team.network.name).chainId) throw badSlice('it is for another chain')
  const changes = Changes.safeParse(parseJson(text)).data
  if (!changes) throw badSlice('it is malformed, or past a limit')

  const formerFolders = manifest.grants.flatMap(({ formerly }) => formerly)
  const folders = [...manifest.grants, ...formerFolders].map(({ folder }) => folder)
  const trees = treesOf(manifest.grants)
  for (const item of changes.add) {
    if (!pathsOf(item).every((path) => folders.some((folder) => isWithin(path, folder))))
      throw badSlice('it has a path outside its manifest')
    if ('trees' in item && !item.trees.every((tree) => trees.includes(tree)))
      throw badSlice('it has a branch outside its manifest')
    if (item.kind !== 'fact') continue
    if (!(await isStatedBy(sender, { kind: 'Fact', team: team.address, value: item.fact }, item.signature)))
      throw badSlice('it has a fact that its sender did not sign')
    // Checking is slow, and others are reading meanwhile.
    await setImmediate()
  }
  return changes
}

export function badSlice(why: string): KnosError {
  return refusal('bad_slice', `The batch was refused, and changed nothing: ${why}.`)
}

function pathsOf(item: SliceItem): string[] {
  switch (item.kind) {
    case 'file':
      return [item.path]
    case 'commit':
      return item.paths
    case 'session':
      return [...item.paths.map(({ path }) => path), ...item.folders]
    case 'fact':
      return [...item.fact.paths, ...item.evidence.flatMap(({ fingerprint }) => fingerprint?.path ?? [])]
  }
}
