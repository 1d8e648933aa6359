import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { listTips } from '../repo/branches'
import type { Repo } from '../repo/find-repo'
import type { Root } from '../repo/history-roots'
import { hasAnyCommit, listRoots, originOf } from '../repo/history-roots'
import { lstatOf, refsStamp, stampOf } from '../repo/stamps'
import { listShares } from '../store/access/shares'
import { cloneOf, nameInClone } from '../store/memory/clone-store'
import { firstCommit } from '../store/memory/trees'
import { settings } from '../store/settings'
import { sha256 } from '../text/sha256'
import type { Checkout } from './project'
import { cloneSign } from './signs'

/** What tells a project from another repo that takes its place on the disk. */
type Traits = {
  roots: Root[]
  tips: string[]
  origin: string
  shallow: boolean
  /** Tells one `.git` folder from the next. */
  clone: string
}

/** Each share names the `id` that it was made under. `stamp` says when the traits were last compared. */
type Identity = Traits & { id: string; stamp: string }

/** The id of shares from format 1, which recorded none. */
const FIRST = ''

/**
 * Returns the id of the project in this clone, or undefined while the clone holds another history. Only sharing
 * asks: finding a history's roots walks all of it, once each time that a branch moves.
 */
export async function projectIdOf(checkout: Checkout): Promise<string | undefined> {
  const { repo, access } = checkout
  const name = nameInClone(checkout.store, 'identity')
  const known = settings.get<Identity>(access, name)
  const stamp = identityStamp(repo)
  if (known?.stamp === stamp) return known.id
  const now = await traitsOf(repo)
  if (!(await (known ? isSameProject(repo, known, now) : isAsFirstRead(checkout)))) return undefined
  return access.write(() => {
    // Another process may have moved the project on meanwhile, and an older verdict must not undo that.
    const id = known?.id ?? FIRST
    if ((settings.get<Identity>(access, name)?.id ?? FIRST) !== id) return undefined
    settings.set(access, name, { ...now, id, stamp } satisfies Identity)
    return id
  })
}

/** Returns the project's id, after making the repo that is there now the project. Earlier shares then stay suspended. */
export async function adoptRepo(checkout: Checkout): Promise<string> {
  const same = await projectIdOf(checkout)
  if (same !== undefined) return same
  const { repo, access } = checkout
  const identity: Identity = {
    id: crypto.randomUUID(),
    stamp: identityStamp(repo),
    ...(await traitsOf(repo)),
  }
  settings.set(access, nameInClone(checkout.store, 'identity'), identity)
  return identity.id
}

async function isSameProject(repo: Repo, known: Traits, now: Traits): Promise<boolean> {
  const sharesRoot = (trait: keyof Root): boolean =>
    now.roots.some((root) => known.roots.some((old) => old[trait] === root[trait]))
  const hasSameOrigin = now.origin !== '' && now.origin === known.origin
  // Where a shallow history begins depends on the last fetch.
  if ((known.shallow || now.shallow) && hasSameOrigin) return now.roots.length > 0
  // In the same clone, the remote may be renamed and the history rewritten.
  if (now.clone !== '' && now.clone === known.clone) return sharesRoot('written')
  // A fork, or a project from the same template, has the same root too.
  if (!sharesRoot('sha') || now.origin !== known.origin) return false
  return hasSameOrigin || hasAnyCommit(repo, known.tips)
}

/** With no identity on record, the repo must be older than its shares, or have the first commit that was read. */
async function isAsFirstRead({ repo, store, access }: Checkout): Promise<boolean> {
  const { birthtimeMs } = statSync(repo.commonDir)
  const shares = listShares(access).filter(({ clone = 0 }) => clone === cloneOf(store))
  if (shares.every(({ sharedAt }) => birthtimeMs > 0 && birthtimeMs < sharedAt)) return true
  const first = firstCommit(store)
  return first === undefined || hasAnyCommit(repo, [first])
}

async function traitsOf(repo: Repo): Promise<Traits> {
  const [tips, origin] = await Promise.all([listTips(repo), originOf(repo)])
  const shallow = existsSync(join(repo.commonDir, 'shallow'))
  return { tips, origin, shallow, roots: await listRoots(repo, tips), clone: cloneSign(repo) }
}

function identityStamp(repo: Repo): string {
  return sha256(
    [cloneSign(repo), stampOf(lstatOf(join(repo.commonDir, 'config'))), refsStamp(repo)].join('\n'),
  )
}
