import type { Answer } from '../reply'
import { isChangelog } from '../repo/file-roles'
import { chunksOfFile } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { toAnswer } from './answer'
import {
  byActivity,
  byCoChange,
  byHistory,
  byImports,
  byName,
  byText,
  findLeads,
  type Leads,
  type Signal,
} from './route-signals'
import { bestWindow } from './window'

/** `repo` is set in a workspace. */
export type RoutedFile = { path: string; reason: string; repo?: string }

export type Route = {
  /** The files to open, in order. */
  files: RoutedFile[]
  /** For each, the place to start reading. */
  answers: Answer[]
}

export type RouteSearch = { goal: string; also?: readonly string[] | undefined; limit: number; now: number }

/** Fitted on real repos, on the hundred commits before those that the route benchmark scores. */
const WEIGHTS = { text: 1, name: 0.5, history: 0.6, activity: 0.5, coChange: 0.6, imports: 0.2 }
/** How many of the best files have their neighbours considered. */
const SEEDS = 3
/** A file with less than this share of the best score is only padding. */
const LEAST_SHARE = 0.05
const FIRST_FEW = 5
const MOST_REASONS = 2

type Weighted = readonly [signal: Signal, weight: number]

/** Returns the files that work on a goal will most likely need, each with why. */
export function routeTo(scope: Scope, { goal, also, limit, now }: RouteSearch): Route {
  const leads = findLeads(scope, { goal, also, now })
  if (leads.code.length + leads.history.length === 0) return { files: [], answers: [] }
  const direct: Weighted[] = [
    [byText(leads), WEIGHTS.text],
    [byName(leads), WEIGHTS.name],
    [byHistory(leads), WEIGHTS.history],
  ]
  // Being busy makes a file likelier, but is no reason on its own.
  const activity: Weighted = [byActivity(leads), WEIGHTS.activity]
  const first = rankFiles(direct, activity).slice(0, SEEDS)
  const seeds = new Map(first.map(({ path, score }) => [path, score / (first[0]?.score ?? 1)]))
  const all: Weighted[] = [
    ...direct,
    [byCoChange(leads, seeds), WEIGHTS.coChange],
    [byImports(leads, seeds), WEIGHTS.imports],
  ]

  const ranked = rankFiles(all, activity)
  // A teammate's scores rest on word counts outside the grant, so they may order files but not drop any.
  const least = leads.scope.reader === 'teammate' ? 0 : (ranked[0]?.score ?? 0) * LEAST_SHARE
  const files = codeFirst(ranked.filter(({ score }) => score >= least))
    .slice(0, limit)
    .map(({ path }) => ({ path, reason: reasonFor(path, all) }))
  return { files, answers: files.flatMap(({ path }) => placeIn(leads, path) ?? []) }
}

/** A changelog mentions everything and changes with everything, but it is never the place to start. */
function codeFirst<File extends { path: string }>(files: readonly File[]): File[] {
  const lateness = ({ path }: File): number => Number(isChangelog(path))
  return [...files.slice(0, FIRST_FEW).sort((a, b) => lateness(a) - lateness(b)), ...files.slice(FIRST_FEW)]
}

const shareOf = (path: string, [signal, weight]: Weighted): number =>
  (signal.get(path)?.strength ?? 0) * weight

function rankFiles(signals: readonly Weighted[], prior: Weighted): { path: string; score: number }[] {
  return [...new Set(signals.flatMap(([signal]) => [...signal.keys()]))]
    .map((path) => ({ path, score: [...signals, prior].reduce((sum, each) => sum + shareOf(path, each), 0) }))
    .sort((a, b) => b.score - a.score || (a.path < b.path ? -1 : 1))
}

function reasonFor(path: string, signals: readonly Weighted[]): string {
  const reasons = signals
    .toSorted((a, b) => shareOf(path, b) - shareOf(path, a))
    .flatMap(([signal]) => signal.get(path)?.reason ?? [])
  return [...new Set(reasons)].slice(0, MOST_REASONS).join('; ')
}

/** Returns the first lines of the part of a file that best matches the goal, or else of the file. */
function placeIn({ scope, code, weights }: Leads, path: string): Answer | undefined {
  const passage = code.find((hit) => hit.passage.ref === path)?.passage ?? chunksOfFile(scope, path)[0]
  if (!passage) return undefined
  const { text, linesBefore } = bestWindow(passage.text, weights)
  return toAnswer(scope, passage, { text: text.split('\n', 3).join('\n'), linesBefore })
}
