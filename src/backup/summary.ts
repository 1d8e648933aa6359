import { win32 } from 'node:path'
import { listClones } from '../project/clones'
import type { Project } from '../project/project'
import { readRules } from '../store/access/rules'
import { isInForce, listShares } from '../store/access/shares'
import type { Holdings } from '../store/memory/holdings'
import { countHoldings } from '../store/memory/holdings'

/** What a backup has of one project. `origin` is where it was cloned from, if anywhere. */
export type ProjectSummary = Holdings & { name: string; origin: string | null; rules: number; shares: number }

export function summariseProject({ machine, folder, store, access }: Project): ProjectSummary {
  const clones = listClones(access)
  return {
    name: projectName({ folder, access }),
    origin: clones.find(({ origin }) => origin)?.origin ?? null,
    ...countHoldings(store),
    rules: readRules(access).patterns.length,
    shares: listShares(access).filter((share) => isInForce(share, machine.now())).length,
  }
}

/** Returns what a project's first checkout was called, on whatever system that was. */
export function projectName({ folder, access }: Pick<Project, 'folder' | 'access'>): string {
  return win32.basename(listClones(access)[0]?.roots[0] ?? folder)
}
