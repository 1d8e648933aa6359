import type { Admitted } from '../access/admit'
import { KnosError } from '../errors'
import type { Reply } from '../reply'
import { repoByRepo } from '../sharing/each-repo'
import { countStranger } from '../sharing/machine-database'
import { checkoutsSharedWith } from '../sharing/shared-with'
import { grantedMemory } from './granted'
import { isMe, type NamedMemory, type Query, type ReadRoute } from './memory'

/** An absolute path, or one that climbs. What it led to would tell the caller where the repo is. */
const LEAVES_REPO = /^([\\/]|[a-z]:[\\/])|(^|[\\/])\.\.([\\/]|$)/i

/** Returns a signed-in teammate's memories: one for each project that is or was shared with them. */
export async function chooseForTeammate(
  context: Admitted,
  { tool, subject, onBehalfOf, from }: Pick<Query, 'tool' | 'subject'> & ReadRoute,
): Promise<NamedMemory[]> {
  const { caller } = context
  const isSelf = (address: string): boolean =>
    onBehalfOf === undefined || isMe(onBehalfOf) || onBehalfOf.trim().toLowerCase() === address.toLowerCase()
  if (caller.kind !== 'teammate' || from !== undefined || !isSelf(caller.address))
    throw new KnosError(
      'wrong_caller',
      'Over the network you read only as the address that you signed in with.',
      {
        hint: 'Leave out on_behalf_of and from.',
      },
    )
  if ((tool === 'read' || tool === 'about') && LEAVES_REPO.test(subject))
    throw new KnosError('bad_arguments', 'A path must start at the top of the repo.', {
      hint: 'Write it as an answer cites it.',
    })
  if (caller.team) {
    const [{ hubMemory }, { hubOf }] = await Promise.all([import('./hub'), import('../hub/hub')])
    const hub = hubOf(context.machine, caller.team.address)
    const memory = hubMemory(hub, caller, caller.team)
    return [{ memory: caller.client ? (await import('./with-names')).withNames(hub, memory) : memory }]
  }
  const checkouts = await checkoutsSharedWith(context, caller)
  if (checkouts.length === 0) countStranger(context.machine)
  const whose = { reader: caller.address, owner: caller.owner }
  const tryRepo = repoByRepo<Reply>(context, ({ status }) => status !== 'not_shared')
  return checkouts.map((checkout) => ({
    repo: checkout.repo.name,
    memory: {
      answer: async (query) =>
        (await tryRepo(checkout, (outOfTime) =>
          grantedMemory(context, checkout, whose, outOfTime).answer(query),
        )) ?? leftOut(checkout.repo.name),
    },
  }))
}

/** Another repo has served, so this status is never the one that is sent. */
function leftOut(repo: string): Reply {
  const message = `The owner's knos could not read ${repo} just now.`
  return { status: 'unreachable', answers: [], held: [], message, unanswered: [repo] }
}
