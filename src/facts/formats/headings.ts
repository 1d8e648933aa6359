import type { FactKind } from '../kinds'

const anyWord = (list: string): RegExp =>
  new RegExp(
    `(?<![\\p{L}/.-])(?:${list
      .trim()
      .split(/\s*[,\n]\s*/)
      .join('|')})(?![\\p{L}/-])`,
    'iu',
  )

const BAN = anyWord(`
  never, (?:do|must|shall|should|may|can) ?not, don['’]?t['’]?s?, (?:must|should)n['’]t, not (?:allowed|permitted|to)
  avoid, forbidden, prohibit(?:ed|ions?), banned, disallowed, off[- ]limits, no[- ](?:go|no)['’]?s?, red lines, taboos?
  under no circumstances, nie(?:mals)?, verboten, vermeiden, jamais, interdite?s?, éviter, nunca, jamás, pro[h]?ibid[oa]s?
  evitar, mai, vietato, nooit, nigdy, asla, никогда, нельзя, запрещено`)
const DOUBT = anyWord(`
  no, not, none, nothing, nobody, \\p{L}+n['’]t, stop, refrain, stay away, hands off, bad, wrong, incorrect, mistakes
  anti-?patterns?, discouraged, deprecated, unsupported, unacceptable, dangerous, unsafe, rejected, out of scope
  out of bounds, keep out, illegal, outlawed, blocked, denied, excluded, violations, sins, harmful, frowned upon
  non-goals?, (?:deny|block|black) ?list, nicht, keine?, pas, não, non, niet, не`)
/** Signs, and scripts that have no spaces between words. */
const BAN_SIGN =
  /[❌🚫⛔✗✘✖🛑👎]|禁止|严禁|嚴禁|不要|不得|不能|不可|不准|切勿|请勿|避免|禁忌|てはいけ|ないこと|ないで|금지|하지 ?마|하지 말/u

/** Returns whether a heading or a lead-in may turn what stands under it into its opposite. */
export function mayForbid(text: string): boolean {
  return BAN.test(text) || DOUBT.test(text) || BAN_SIGN.test(text)
}

/** Returns whether a text forbids without saying what: "Never", "Don't do any of these". */
export function onlyForbids(text: string): boolean {
  const rest = [BAN, DOUBT, BAN_SIGN].reduce((left, words) => left.replace(words, ''), text)
  const words = rest.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  return (
    rest !== text &&
    words.every((word) =>
      /^(?:you|we|do|ever|any|of|th(?:is|ese|e|ings)|following|to|what|are|is|please)$/.test(word),
    )
  )
}

/** Tried in order: "Mistakes to avoid" are pitfalls before they are bans. */
const KIND_WORDS: readonly (readonly [FactKind, RegExp])[] = [
  [
    'pitfall',
    anyWord(
      'pitfalls?, gotchas?, caveats?, footguns?, traps, known (?:issues|problems), mistakes, lessons learn(?:ed|t)',
    ),
  ],
  ['decision', anyWord('decisions?, decided, ADRs?')],
  [
    'constraint',
    anyWord('constraints?, rules, invariants, restrictions, guardrails, non-negotiables, ^always, ^must'),
  ],
  ['constraint', BAN],
  ['constraint', BAN_SIGN],
  ['procedure', anyWord('procedures?(?<!stored procedures?), runbooks?, playbooks?, checklists?, how[- ]to')],
  ['state', anyWord('^(?:(?:current|project) )?(?:state|status)$, in progress')],
]

/** Returns the kind of fact that a heading announces, such as `pitfall` for "Known gotchas". */
export function kindUnder(heading: string): FactKind | undefined {
  return KIND_WORDS.find(([, words]) => words.test(heading))?.[0]
}
