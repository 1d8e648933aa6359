/** One line of a benchmark's table. */
export type Row = { work: string; knos: string; baseline?: string }

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN
}

export function percent(part: number, whole: number): string {
  return `${((100 * part) / whole).toFixed(1)}%`
}
