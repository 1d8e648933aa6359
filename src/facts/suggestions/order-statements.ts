/* Rules that are put as statements: "schema changes need my approval". The subject decides what a verb can mean. */

import { APPROVAL, anyOf, oneOf, PARTICULAR, PEOPLE, WORK } from './order-words'

/** The subject, of a few words, and the rest from the first verb. */
const STATEMENT = new RegExp(
  `^(.{2,60}?) (${oneOf(`is are must shall should may can has have needs? requires? gets? will do does go goes
    belongs? lives? stays? comes? ships? starts? ends? follows? carry carries always never`)} .*)`,
)
const ONE_THING = new RegExp(String.raw`^(?:all )?${PARTICULAR}\b|^(?:no|not|nothing|nobody|something)\b`)
const EVERY = /^(?:every|any|(?:each|all) new)(?: |thing )/
const ABOUT_WORK = new RegExp(
  String.raw`^(?:\S+ ){0,2}${WORK}(?: names?| files?)?(?:$| (?:that|to|in|on|for|with|without) )`,
)

/** Said of anything, these ban it or give it an owner. */
const OF_ANYTHING = anyOf(
  `^(?:is|are) (?:strictly |just )?(?:(?:not|never) (?:(?:allowed|permitted)(?! to )|welcome|wanted|to be)|never (?:ok|okay|acceptable)|banned|forbidden|prohibited|untouchable|sacred|out of (?:the question|bounds)|an? (?:hard )?no(?:-go|-no)?$)`,
  String.raw`^(?:is|are) (?:(?:my|not your|\S+'s) (?:job|call|responsibility|territory|decision)$|not yours|mine$|up to me|(?:for|reserved for|owned by) ${PEOPLE}(?: only| alone)?$|read.only (?:for|to) you)`,
  String.raw`^(?:is|are) (?:not something (?:you|we)|something only)\b|^belongs? to ${PEOPLE}\b`,
  String.raw`^(?:must|has to|have to) (?:stay|remain)\b|^can not (?:change|be \w+ed) without\b|^(?:is|are) \w+ by .* only$|^(?:never|always) go(?:es)? (?:in|into|through|to|under|on)\b|^stays? (?:as (?:it is|they are)|that way)`,
)
/** Said of a whole kind, which a subject with no article names: "force pushes", "anything under legacy/". */
const OF_A_KIND = anyOf(
  `^(?:is|are) (?:(?:append|read).only$|immutable$|mandatory|not optional|not (?:ok|okay|acceptable|an option)|unacceptable)`,
  String.raw`^(?:needs?|requires?) (?:\S+ ){0,2}${APPROVAL}\b|^belongs? (?:in|under|with)\b|^stays? out of\b`,
  String.raw`^(?:(?:do|does|must|may) not|never) (?:go|belong|leave)s? (?:in|into|the|our)\b`,
)
/** Said of a kind of work, or of every case. Of anything else they describe the product or specify it. */
const DUTY =
  /^(?:must|shall|has to|have to|may (?:not|only)|(?:is|are) to be) (?!have (?:been|\w+ed)|be able)/
const OF_WORK = anyOf(
  '^should (?!have |be able|work|pass|be (?:fine|ok|enough|done|ready|green|there))',
  String.raw`^(?:always |only )?(?:(?:go(?:es)?|lives?) (?:in(?! an? )|into|under|through|next to|beside|alongside|behind)|(?:comes?|ships?|starts?|ends?) with|starts? from|follows?|carry|carries|(?:gets?|needs?) (?:an?|tests|docs|their own|its own))\b(?! (?:[45]\d\d|error|timeout))`,
  '^(?:gets?|will (?:be|get)) (?:rejected|reverted|closed|sent back)$|^(?:do|does|will) not (?:get|be) (?:merged|accepted)',
)

/** Returns whether a clause states a rule. */
export function statesRule(clause: string): boolean {
  const [, subject, said] = STATEMENT.exec(clause) ?? []
  if (!subject || !said) return false
  if (OF_ANYTHING.test(said)) return true
  if (ONE_THING.test(subject)) return false
  if (OF_A_KIND.test(said) || (EVERY.test(subject) && DUTY.test(said))) return true
  return ABOUT_WORK.test(subject) && (DUTY.test(said) || OF_WORK.test(said))
}
