import type { TaskRun } from './run-tasks'

/** `deviation` is the sample's standard deviation, which one value does not have. */
export type Spread = { mean: number; deviation?: number; least: number; most: number }

export type Summary = {
  runs: number
  passed: number
  /** Where the true pass rate lies, from 0 to 1: Wilson's 95% interval. */
  passRate: { low: number; high: number }
  /** Of the runs that reported them. Tokens are those in, cached or not, and those out. */
  turns?: Spread | undefined
  tokens?: Spread | undefined
  dollars?: Spread | undefined
}

export type Comparison = { without: Summary; withMemory: Summary }

const Z_95 = 1.96

export function compare(runs: readonly TaskRun[]): Comparison {
  return {
    without: summarise(runs.filter(({ withMemory }) => !withMemory)),
    withMemory: summarise(runs.filter(({ withMemory }) => withMemory)),
  }
}

function summarise(runs: readonly TaskRun[]): Summary {
  const passed = runs.filter((run) => run.passed).length
  const usages = runs.flatMap(({ usage }) => usage ?? [])
  return {
    runs: runs.length,
    passed,
    passRate: wilson(passed, runs.length),
    turns: spreadOf(runs.flatMap(({ turns }) => turns ?? [])),
    tokens: spreadOf(usages.map(({ inputTokens, outputTokens }) => inputTokens + outputTokens)),
    dollars: spreadOf(usages.flatMap(({ dollars }) => dollars ?? [])),
  }
}

function spreadOf(values: readonly number[]): Spread | undefined {
  if (values.length === 0) return undefined
  const sum = (terms: readonly number[]): number => terms.reduce((all, each) => all + each, 0)
  const mean = sum(values) / values.length
  const deviation = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1))
  return {
    mean,
    ...(values.length > 1 && { deviation }),
    least: Math.min(...values),
    most: Math.max(...values),
  }
}

function wilson(passed: number, runs: number): Summary['passRate'] {
  if (runs === 0) return { low: 0, high: 1 }
  const square = Z_95 ** 2
  const middle = (passed + square / 2) / (runs + square)
  const half = (Z_95 * Math.sqrt((passed * (runs - passed)) / runs + square / 4)) / (runs + square)
  return { low: Math.max(0, middle - half), high: Math.min(1, middle + half) }
}
