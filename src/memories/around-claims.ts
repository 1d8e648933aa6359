import { withoutHeld } from '../access/scopes'
import type { View } from '../access/view'
import { describeHeld, heldBy, override, renew, standDown, standingOf } from '../claims/standing'
import { holdsPath, isAbout } from '../claims/work'
import type { Project } from '../project/project'
import type { Reply } from '../reply'
import { everyAnswer } from '../reply'
import type { Claim, Holder } from '../store/memory/claims'
import { passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import type { Query } from './memory'

/** Returns the reply for a local agent: withheld, or less what others hold, unless it overrides. */
export function answerAroundClaims<Result extends Reply>(
  project: Project,
  view: View,
  agent: Holder,
  query: Query<Result>,
): Result | Reply {
  const { own, binding } = standingOf(project, agent)
  const isAsked = (claim: Claim): boolean => query.tool !== 'read' && isAbout(claim, query.subject)
  const withheld = (claims: Claim[]): Reply => {
    standDown(project, agent, claims)
    const held = claims.map((claim) => heldBy(project, claim))
    const message = `${describeHeld(held)} Work on something else, or ask again with \`override\` and your reason.`
    return { status: 'withheld', answers: [], held, message }
  }

  // A broader claim, taken later, does not shut an agent out of its own work.
  const onTopic = binding.filter(
    (claim) => isAsked(claim) && !own.some((mine) => isAsked(mine) && isAbout(claim, mine.topic)),
  )
  if (onTopic.length > 0 && !query.override) return withheld(onTopic)

  const whole = query.answer(view)
  const paths = [
    ...everyAnswer(whole.answers).flatMap((answer) => answer.paths),
    ...(query.pathsOf?.(whole) ?? []),
  ]
  // An answer lists only some of its paths, so the gate has the last word.
  const ids = everyAnswer(whole.answers).map(({ id }) => id)
  const hides = (scope: Scope): number =>
    ids.filter((id) => !passageById(scope, id, { archived: true })).length
  const isTouched = (claim: Claim): boolean =>
    paths.some((path) => holdsPath(claim, path)) ||
    (claim.paths.length > 0 && hides(withoutHeld(view.scope, claim.paths)) > hides(view.scope))
  renew(
    project,
    own.filter((claim) => isAsked(claim) || (query.tool === 'read' && isTouched(claim))),
  )

  const inTheWay = binding.filter((claim) => onTopic.includes(claim) || isTouched(claim))
  if (query.override) override(project, agent, inTheWay, query.override)
  const heldPaths = binding
    .filter((claim) => !(query.override && inTheWay.includes(claim)))
    .flatMap((claim) => claim.paths)
  if (heldPaths.length === 0) return whole

  const rest = query.answer({ ...view, scope: withoutHeld(view.scope, heldPaths) })
  if (query.override || inTheWay.length === 0) return rest
  return rest.status === 'answered'
    ? { ...rest, held: inTheWay.map((claim) => heldBy(project, claim)) }
    : withheld(inTheWay)
}
