import { withoutHeld } from '../access/scopes'
import { everyAnswer, type Read, type Reading } from '../access/view'
import { describeHeld, heldBy, override, renew, standDown, standingOf } from '../claims/standing'
import { holdsPath, isAbout } from '../claims/work'
import type { Reply } from '../reply'
import type { Claim, Holder } from '../store/memory/claims'
import { passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'

/** Returns the reply for a local agent: withheld, or less what others hold, unless it overrides. */
export function answerAroundClaims<Result extends Reply>(
  reading: Reading,
  agent: Holder,
  read: Read<Result>,
): Result | Reply {
  const { workspace } = reading
  const { own, binding } = standingOf(workspace, agent)
  const isAsked = (claim: Claim): boolean => read.tool !== 'read' && isAbout(claim, read.subject)
  const withheld = (claims: Claim[]): Reply => {
    standDown(workspace, agent, claims)
    const held = claims.map((claim) => heldBy(workspace, claim))
    const message = `${describeHeld(held)} Work on something else, or ask again with \`override\` and your reason.`
    return { status: 'withheld', answers: [], held, message }
  }

  // A broader claim, taken later, does not shut an agent out of its own work.
  const onTopic = binding.filter(
    (claim) => isAsked(claim) && !own.some((mine) => isAsked(mine) && isAbout(claim, mine.topic)),
  )
  if (onTopic.length > 0 && !read.override) return withheld(onTopic)

  const whole = read.answer(reading)
  const paths = [
    ...everyAnswer(whole.answers).flatMap((answer) => answer.paths),
    ...(read.pathsOf?.(whole) ?? []),
  ]
  // An answer lists only some of its paths, so the gate has the last word.
  const ids = everyAnswer(whole.answers).map(({ id }) => id)
  const hides = (scope: Scope): number =>
    ids.filter((id) => !passageById(scope, id, { archived: true })).length
  const isTouched = (claim: Claim): boolean =>
    paths.some((path) => holdsPath(claim, path)) ||
    (claim.paths.length > 0 && hides(withoutHeld(reading.scope, claim.paths)) > hides(reading.scope))
  renew(
    workspace,
    own.filter((claim) => isAsked(claim) || (read.tool === 'read' && isTouched(claim))),
  )

  const inTheWay = binding.filter((claim) => onTopic.includes(claim) || isTouched(claim))
  if (read.override) override(workspace, agent, inTheWay, read.override)
  const heldPaths = binding
    .filter((claim) => !(read.override && inTheWay.includes(claim)))
    .flatMap((claim) => claim.paths)
  if (heldPaths.length === 0) return whole

  const scope = withoutHeld(reading.scope, heldPaths)
  const rest = read.answer({ workspace, scope, scopes: [scope, ...reading.scopes.slice(1)] })
  if (read.override || inTheWay.length === 0) return rest
  return rest.status === 'answered'
    ? { ...rest, held: inTheWay.map((claim) => heldBy(workspace, claim)) }
    : withheld(inTheWay)
}
