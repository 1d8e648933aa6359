import { existsSync } from 'node:fs'
import { KnosError } from '../errors'
import { openOffers } from '../market/on-sale'
import { dropClone, findClone, listClones, saveClone } from '../project/clones'
import { folderNamedFor, writeLink } from '../project/links'
import type { Checkout } from '../project/project'
import type { Projects } from '../project/projects'
import { spareFolder } from '../project/recognise'
import { addRelative } from '../project/relatives'
import { worktreeRoots } from '../repo/stamps'
import { listShares } from '../store/access/shares'
import { cloneOf } from '../store/memory/clone-store'
import { eraseClone } from '../store/memory/erase-clone'
import { dropBranches, dropWorktree } from '../store/memory/trees'
import { type Merged, mergeProject } from './merge-project'

/** Gives a clone a memory of its own, with the facts and sessions that came through it, and every private rule. */
export async function splitMemory(projects: Projects, here: Checkout): Promise<Merged | undefined> {
  const { machine, repo, store, access } = here
  const number = cloneOf(store)
  const location = findClone(access, number)
  if (!location || listClones(access).length < 2) return undefined
  const served = [...listShares(access).filter(({ state }) => state !== 'revoked'), ...openOffers(here)]
  if (served.some(({ clone = 0 }) => clone === number))
    throw new KnosError(
      'still_shared',
      'This clone has shares or offers, which cannot move to a new memory.',
      {
        hint: 'Run `knos point --split` in the other clone, or first end what `knos status` lists.',
      },
    )

  const named = folderNamedFor(machine, repo)
  const own = projects.project(existsSync(named) ? spareFolder(named, [here.folder, String(number)]) : named)
  const bring = (): Promise<Merged> => mergeProject(own, here, (each) => (each === number ? 0 : undefined))
  const merged = await bring()
  saveClone(own.access, { ...location, number: 0 })
  addRelative(own, here.folder, 'split')
  addRelative(here, own.folder, 'split')
  writeLink(machine, repo, { folder: own.folder, clone: 0 })
  dropClone(access, number)
  // Agents went on writing to the old memory until they saw the new link.
  await bring()
  store.write(() => {
    eraseClone(store)
    dropBranches(store)
    for (const root of worktreeRoots(repo)) dropWorktree(store, root)
  })
  return merged
}
