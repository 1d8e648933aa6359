import { compareValues, type Difference, isOtherValue } from './compare-values'
import type { Statement } from './statement'
import { stemsOf } from './tokens'
import { MANY_VALUED, PLACING, PREFACES, stemOf } from './vocabulary'

/** What a new text means for an old one. Only `corrects` is sure enough to retire it. */
export type Relation = 'corrects' | 'conflicts' | 'unrelated'

const USE = stemOf('use')
const CHOOSING = new Set(['prefer', 'target', 'name', 'call'].map(stemOf))
const NEEDING = new Set(['need', 'require'].map(stemOf))
/** Hedges that say where or when, and so narrow even an announced change. */
const NARROWING = /^(?:locally|remotely|temporarily|sometimes|if |except |\()/
const within = (part: readonly string[], whole: readonly string[]): boolean =>
  part.every((stem) => whole.includes(stem))
const alike = (a: readonly string[], b: readonly string[]): boolean => within(a, b) && within(b, a)
const isPlace = ({ link }: Statement): boolean => /^(in|on|at|to|under)$/.test(link)
const contextOf = ({ subject, scope }: Statement): string[] => [...subject, ...scope]
const samePredicate = (a: Statement, b: Statement): boolean => a.verb === b.verb && a.link === b.link
const areRivals = (difference: Difference): boolean => difference === 'rival' || difference === 'version'
/** "We use Jest" and "We use Docker" share no subject at all. */
const isBare = ({ subject, verb, scope }: Statement): boolean =>
  subject.length === 0 && (verb === 'run' || (verb === USE && scope.length === 0))
const flagIf = (mayReplace: boolean): Relation => (mayReplace ? 'conflicts' : 'unrelated')
const retireIf = (isSure: boolean): Relation => (isSure ? 'corrects' : 'conflicts')

/** Returns the relation of two texts. An old text is corrected only if none of its claims would be lost. */
export function relate(old: readonly Statement[], next: readonly Statement[]): Relation {
  const verdicts = old.map((claim) => {
    const relations = next.map((each) => relateClauses(claim, each))
    if (relations.includes('corrects')) return 'corrects'
    if (relations.includes('conflicts')) return 'conflicts'
    return next.some(({ words }) => within(claim.words, words)) ? 'repeated' : 'unrelated'
  })
  if (verdicts.includes('corrects'))
    return retireIf(
      verdicts.every((verdict) => verdict === 'corrects' || verdict === 'repeated') &&
        !mayBeNarrower(old, next),
    )
  return verdicts.includes('conflicts') ? 'conflicts' : 'unrelated'
}

/**
 * In "Staging - the timeout is 5s", the rest of the text says where the new value holds. Any clause may do that
 * for a plain statement, and a fragment for an announced change.
 */
function mayBeNarrower(old: readonly Statement[], next: readonly Statement[]): boolean {
  const correcting = next.filter((each) => old.some((claim) => relateClauses(claim, each) === 'corrects'))
  const known = [...old, ...correcting].flatMap(({ words }) => words)
  const isAnnounced = next.some(({ isChange }) => isChange)
  return next.some(
    ({ words, verb, value, isChange, isPast }) =>
      !words.every((stem) => stem === '' || known.includes(stem) || PREFACES.has(stem)) &&
      (!isAnnounced || (!isChange && (verb === '' || (value.length === 0 && !isPast)))),
  )
}

function relateClauses(old: Statement, next: Statement): Relation {
  if (next.isAddition || !old.verb || !next.verb) return 'unrelated'
  const relation = byDropped(old, next) ?? bySubject(old, next)
  if (relation !== 'corrects') return relation
  const isPartial = old.isList && !(next.isList && old.verb === next.verb)
  // "The timeout was 5s" and "can be 5s locally" leave "is 30s" standing, unless they announce a change.
  const isAside = !next.isChange && (next.isPast || !alike(old.hedges, next.hedges))
  const isNarrower = next.hedges.some((hedge) => NARROWING.test(hedge) && !old.hedges.includes(hedge))
  return isPartial || old.isPast || isAside || isNarrower ? 'conflicts' : 'corrects'
}

/** Judges a clause that names what is over: "from Redis to Postgres", "no longer supports XML". */
function byDropped(old: Statement, next: Statement): Relation | undefined {
  const denied = next.value.length > 0 ? stemsOf(next.value) : next.verb === USE ? next.subject : [next.verb]
  const isDenial = next.isNegated && next.isChange
  const dropped = isDenial ? denied : next.dropped
  if (dropped.length === 0 || old.isNegated) return undefined
  // A change from something else is still news about its subject, but a removal of something else is not.
  if (!within(dropped, old.words)) return isDenial || next.value.length === 0 ? 'unrelated' : undefined
  if (!isDenial && next.value.length > 0 && within(stemsOf(next.value), old.words)) return 'unrelated'

  const told = [...next.words, ...dropped]
  const context = contextOf(next).filter((stem) => !dropped.includes(stem))
  const fitsVerb = !isDenial || next.verb === USE || old.words.includes(next.verb) || sameQuestion(old, next)
  if (context.length === 0) {
    const value = stemsOf(old.value)
    const isWhole =
      alike(dropped, old.subject) || alike(dropped, value) || alike(dropped, [old.verb, ...value])
    // "Published to npm" names a place, which a change of tool need not touch.
    return isWhole && fitsVerb && !/^(to|from)$/.test(old.link)
      ? 'corrects'
      : fitsVerb
        ? 'conflicts'
        : 'unrelated'
  }
  const oldContext = contextOf(old)
  if (within(context, old.words) && within(oldContext, told)) return fitsVerb ? 'corrects' : 'conflicts'
  if (within(context, old.words) || within(oldContext, told)) return 'conflicts'
  // Neither covers the other. "Job queue" and "background jobs" may be one thing; "web app" and "admin app" are two.
  const sharesWord = context.some((stem) => old.words.includes(stem))
  return sharesWord && !isDenial && old.subject.at(-1) !== next.subject.at(-1) ? 'conflicts' : 'unrelated'
}

/** Judges two clauses that give values for one subject. */
function bySubject(old: Statement, next: Statement): Relation {
  const isSame = alike(contextOf(old), contextOf(next))
  const difference = compareValues(old, next)
  if (!isSame && !alike(old.subject, next.subject)) return byLooseSubject(old, next, difference)
  if (
    !isSame &&
    old.scope.length > 0 &&
    next.scope.length > 0 &&
    !within(old.scope, next.scope) &&
    !within(next.scope, old.scope)
  )
    return byScope(old, next, difference)

  const relation =
    old.isNegated || next.isNegated ? byPolarity(old, next, difference) : byValue(old, next, difference)
  return relation === 'corrects' && !isSame ? 'conflicts' : relation
}

/** Each holds in its own circumstances, unless all else is equal and they are the value: "pin Go to 1.23". */
function byScope(old: Statement, next: Statement, difference: Difference): Relation {
  if (difference !== 'none' || old.verb !== next.verb || old.isNegated || next.isNegated) return 'unrelated'
  const areNumbers = [old, next].every(({ scope }) => /^v?\d/.test(scope[0] ?? ''))
  return next.isChange || (areNumbers && !next.isPast) ? 'conflicts' : 'unrelated'
}

/** An announced change is worth a flag even when the two name their subject differently. */
function byLooseSubject(old: Statement, next: Statement, difference: Difference): Relation {
  if (!next.isChange || next.isNegated || old.isNegated || /none|apart/.test(difference)) return 'unrelated'
  // "Alerts are sent by the API", then "the notifier now sends alerts".
  const isReworded = old.verb !== 'be' && within([...old.subject, old.verb], next.words)
  if (isReworded && !within(old.subject, next.subject)) return 'conflicts'
  const [before, after] = [contextOf(old), contextOf(next)]
  const isClose = /rival|version|opposite/.test(difference)
  if (before.length === 0 || after.length === 0) return flagIf(isClose)
  const isAnswer = difference === 'alike' && (sameQuestion(old, next) || next.verb === 'become')
  const isCovered = within(before, next.words) || within(after, old.words)
  return flagIf(isCovered && (isClose || isAnswer || difference === 'amount'))
}

function byPolarity(old: Statement, next: Statement, difference: Difference): Relation {
  if (old.isNegated === next.isNegated) return 'unrelated'
  const isDenied = difference === 'none' && (old.verb === next.verb || sameQuestion(old, next))
  if (!isDenied) return 'unrelated'
  return next.isChange ? 'corrects' : 'conflicts'
}

/** Whether two predicates ask the same thing of their subject, as "is stored in" and "lives in" do. */
function sameQuestion(old: Statement, next: Statement): boolean {
  if (samePredicate(old, next)) return true
  const places = (each: Statement): boolean =>
    each.verb === 'become' ||
    PLACING.has(each.verb) ||
    (each.verb === 'be' && (each.isSetting || isPlace(each)))
  return places(old) && places(next)
}

function byValue(old: Statement, next: Statement, difference: Difference): Relation {
  if (difference === 'none') return 'unrelated'
  if (difference === 'apart') return flagIf(next.isChange && samePredicate(old, next) && old.isSetting)
  if (difference === 'opposite' || difference === 'amount') {
    if (sameQuestion(old, next) || next.verb === 'become')
      return next.isPast && !next.isChange ? 'unrelated' : 'corrects'
    return flagIf(next.isChange || old.verb === 'be' || next.verb === 'be')
  }
  if (
    samePredicate(old, next) &&
    MANY_VALUED.has(old.verb) &&
    !/^(in|with|through|via|by|at)$/.test(old.link)
  ) {
    if (difference === 'version' && NEEDING.has(old.verb)) return 'corrects'
    return flagIf(next.isChange && (old.link === 'from' || (difference === 'rival' && NEEDING.has(old.verb))))
  }
  return next.isChange ? byAnnouncedValue(old, next, difference) : byPlainValue(old, next, difference)
}

/** With no word of a change, only a setting's new value is a correction. */
function byPlainValue(old: Statement, next: Statement, difference: Difference): Relation {
  const isSame = samePredicate(old, next)
  if (isSame && old.verb === 'be' && old.isSetting && difference !== 'vague')
    return retireIf(difference !== 'alike' || isOtherValue(old, next))
  const isAsked = sameQuestion(old, next)
  if (isBare(old)) return flagIf(isAsked && areRivals(difference))
  return flagIf(isSame || (isAsked && (areRivals(difference) || (isPlace(old) && old.link === next.link))))
}

function byAnnouncedValue(old: Statement, next: Statement, difference: Difference): Relation {
  const isAsked = sameQuestion(old, next)
  if (areRivals(difference)) return retireIf(isAsked || next.verb === 'become')
  if (isBare(old)) return flagIf(isAsked)
  const areNames = [old, next].every(({ value }) => value.at(-1)?.shape === 'name')
  if (samePredicate(old, next)) {
    const isDescribed = old.verb === 'be' && old.link === '' && !old.isSetting
    if (isDescribed || old.verb === USE) return retireIf(difference === 'alike' && areNames)
    if (old.verb === 'be' && old.link === '') return retireIf(isOtherValue(old, next))
    // "Now prints colours" may add to what it printed; "now talks over gRPC" gives the one way that it talks.
    return retireIf(old.link !== '' || old.verb === 'be' || CHOOSING.has(old.verb))
  }
  // Where a thing runs and what it is built with are both "placing", and a change to one leaves the other.
  const isParallel = old.isSetting || old.link === next.link || isPlace(old) === isPlace(next)
  if (isAsked) return retireIf(isParallel && difference === 'alike' && (areNames || old.link === next.link))
  const mayReword = old.verb === next.verb || (old.link !== '' && next.link !== '')
  return flagIf(mayReword || next.verb === 'become' || old.verb === 'become')
}
