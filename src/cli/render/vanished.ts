import type { Style } from '../terminal'

/** Returns a warning for each private rule whose files have gone. */
export function renderVanished(rules: readonly string[], { yellow }: Style): string {
  const warn = (rule: string): string =>
    `${rule} is marked private, but has gone. If it moved, mark its new place: knos private <path>`
  return rules.map((rule) => yellow(warn(rule))).join('\n')
}
