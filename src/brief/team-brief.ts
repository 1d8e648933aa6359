import { teamClaims } from '../claims/team-claims'
import type { FactKind } from '../facts/kinds'
import type { Machine } from '../machine'
import type { Answer } from '../reply'
import type { Repo } from '../repo/find-repo'
import { cloneMarks } from '../sharing/teams/clone-marks'
import { cachedOf } from '../sharing/teams/team-cache'
import { isSameRepo } from '../sharing/teams/team-ids'
import { teamsIfReadable } from '../sharing/teams/team-records'
import type { Claim } from '../store/memory/claims'
import { asVisible } from '../store/memory/claims'
import { mayName } from '../store/memory/gate'
import type { Scope } from '../store/memory/scope'

/** What a brief has from teams. It comes from the cache, so a hook needs no network. */
export type TeamBrief = {
  /** The teams that have something to say here, with the repos that they share. */
  teams: { name: string; repos: string[]; instructions: string }[]
  /** Newest first. */
  facts: (kind: FactKind) => Answer[]
  /** Those that correct one of this machine's facts. */
  correctionsOf: (id: string) => Answer[]
  claims: Claim[]
}

/** Returns what the teams that share a repo have for its brief; with no repo, what all teams have. */
export async function teamBrief(machine: Machine, repo: Repo | undefined): Promise<TeamBrief> {
  const found = await Promise.all(
    teamsIfReadable(machine).map(async (team) => {
      const { given } = cachedOf(machine, team)
      const marks = given && repo && (await cloneMarks(machine, team, repo).catch((): string[] => []))
      const isHere = (theirs: readonly string[]): boolean => !marks || isSameRepo(theirs, marks)
      const repos = [
        ...new Set(given?.slices.filter((slice) => isHere(slice.repo.marks)).map((slice) => slice.repo.name)),
      ]
      if (!given || (repo && repos.length === 0)) return []
      return [
        {
          name: team.name,
          repos,
          instructions: given.instructions,
          facts: given.facts.filter((fact) => isHere(fact.marks)),
        },
      ]
    }),
  )
  const teams = found.flat()
  const facts = teams
    .flatMap((team) => team.facts)
    .sort((a, b) => b.answer.source.at.localeCompare(a.answer.source.at))
  return {
    teams,
    facts: (kind) => facts.filter((fact) => fact.kind === kind).map(({ answer }) => answer),
    correctionsOf: (id) => facts.filter(({ disputes }) => disputes?.includes(id)).map(({ answer }) => answer),
    claims: repo && teams.length > 0 ? teamClaims(machine, repo) : [],
  }
}

/** Returns it less what this machine's private rules keep from the reader. */
export function lessPrivateIn(scope: Scope, { teams, facts, correctionsOf, claims }: TeamBrief): TeamBrief {
  const isShown = (text: string): boolean => !scope.namesMarkedPath?.(text)
  const isFactShown = ({ text, paths }: Answer): boolean =>
    isShown(text) && paths.every((path) => mayName(scope, path))
  return {
    teams: teams.map((team) => ({
      ...team,
      instructions: team.instructions.split('\n').filter(isShown).join('\n'),
    })),
    facts: (kind) => facts(kind).filter(isFactShown),
    correctionsOf: (id) => correctionsOf(id).filter(isFactShown),
    claims: asVisible(scope, claims),
  }
}

/** Yields one's own facts, with a mark on those that a teammate has corrected. */
export function* withDisputes(own: Iterable<Answer>, { correctionsOf }: TeamBrief): Generator<Answer> {
  for (const fact of own) {
    const disputedBy = correctionsOf(fact.id).map(({ id }) => id)
    yield disputedBy.length > 0 ? { ...fact, disputedBy } : fact
  }
}
