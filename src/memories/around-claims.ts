import { withoutHeld } from '../access/scopes'
import type { View } from '../access/view'
import { heldBy, override, renew, standDown, standingOf } from '../claims/standing'
import { holdsPath, isAbout } from '../claims/work'
import type { Project } from '../project/project'
import { type Answer, everyAnswer, type Reply, withAnswers } from '../reply'
import { MOST_PATHS } from '../search/answer'
import type { Claim, Holder } from '../store/memory/claims'
import { passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { describeHeld } from '../text/claim-notes'
import type { Query } from './memory'

/**
 * Returns the reply for a local agent. A question on a held topic and a read of a held file are withheld,
 * unless it overrides. Any other gets its true answers, marked where they rest on a held path.
 */
export async function answerAroundClaims<Result extends Reply>(
  project: Project,
  view: View,
  agent: Holder,
  query: Query<Result>,
): Promise<Result | Reply> {
  const { own, binding } = standingOf(project, agent)
  const isRead = query.tool === 'read'
  const isAsked = (claim: Claim): boolean =>
    !isRead && [query.subject, ...(query.also ?? [])].some((wording) => isAbout(claim, wording))
  const withheld = (claims: Claim[], paths: string[] = []): Reply => {
    standDown(project, agent, claims)
    const held = claims.map((claim) => heldBy(project, claim, paths))
    const message = `${describeHeld(held)} Work on something else, or ask again with \`override\` and your reason.`
    return { status: 'withheld', answers: [], held, message }
  }

  // A broader claim, taken later, does not shut an agent out of its own work.
  const onTopic = binding.filter(
    (claim) => isAsked(claim) && !own.some((mine) => isAsked(mine) && isAbout(claim, mine.topic)),
  )
  if (onTopic.length > 0 && !query.override) return withheld(onTopic)

  const reply = await query.answer(view)
  // One that names a repo by now is from another in the workspace, whose paths these claims are not about.
  const isOurs = ({ source }: Answer): boolean => source.repo === undefined
  const answers = everyAnswer(reply.answers).filter(isOurs)
  const paths = [...answers.flatMap((answer) => answer.paths), ...(query.pathsOf?.(reply) ?? [])]
  const isTouched = (claim: Claim): boolean =>
    paths.some((path) => holdsPath(claim, path)) ||
    answers.some((answer) => restsOn(view.scope, answer, claim))
  renew(
    project,
    own.filter((claim) => isAsked(claim) || (isRead && isTouched(claim))),
  )

  const touched = binding.filter(isTouched)
  if (query.override) override(project, agent, [...new Set([...onTopic, ...touched])], query.override)
  if (query.override || touched.length === 0) return reply

  const filesRead = isRead ? reply.answers.filter(isCode).flatMap((answer) => answer.paths) : []
  const inTheWay = touched.filter((claim) => filesRead.some((path) => holdsPath(claim, path)))
  if (inTheWay.length > 0) return withheld(inTheWay, filesRead)

  const marked = withAnswers(reply, (answer) => {
    const claim = touched.find((each) => isOurs(answer) && restsOn(view.scope, answer, each))
    return claim ? { ...answer, heldBy: claim.holder.name } : answer
  })
  const heldPaths = (claim: Claim): string[] => paths.filter((path) => holdsPath(claim, path))
  return { ...marked, held: touched.map((claim) => heldBy(project, claim, heldPaths(claim))) }
}

function isCode({ source }: Answer): boolean {
  return source.kind === 'file' || source.kind === 'symbol'
}

/** A sweeping commit lists only some of its paths, so the gate has the last word. */
function restsOn(scope: Scope, { id, paths }: Answer, claim: Claim): boolean {
  if (paths.some((path) => holdsPath(claim, path))) return true
  const isIn = (each: Scope): boolean => passageById(each, id, { archived: true }) !== undefined
  return paths.length >= MOST_PATHS && isIn(scope) && !isIn(withoutHeld(scope, claim.paths))
}
