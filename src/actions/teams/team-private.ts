import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { toRule } from '../../access/to-rule'
import { KnosError } from '../../errors'
import { locateRepo } from '../../repo/find-repo'
import type { Sent } from '../../sharing/on-chain'
import { sentOn } from '../../sharing/on-chain'
import { chooseTeam } from '../../sharing/teams/choose-team'
import type { Team } from '../../sharing/teams/team-records'
import type { TeamChangeFlags } from '../../sharing/teams/team-turn'
import { changeTeam, withAdminTurn } from '../../sharing/teams/team-turn'
import type { TeamView } from '../../sharing/teams/team-view'
import { teamView } from '../../sharing/teams/team-view'
import { currentDocument, setDocument } from '../../team/set-document'
import { sendSlices } from '../../team/sync-teams'

export type TeamPrivateParameters = TeamChangeFlags & {
  /** A path or gitignore pattern to hide in every member's slice. Without one, the rules are only listed. */
  rule?: string | undefined
  /** Take that rule away instead. */
  remove?: boolean | undefined
  /** Start again with no rules, for a team that has lost its own. */
  reset?: boolean | undefined
}

export type TeamPrivateResult = TeamView & Partial<Sent> & { rules: string[] }

/** Lists or changes the rules that keep paths out of all that members share with a team. */
export async function teamPrivate(
  context: Context,
  parameters: TeamPrivateParameters = {},
): Promise<TeamPrivateResult> {
  requireOwner(context, "see or change a team's private rules")
  const { machine, cwd } = context
  const { rule: typed, remove = false, reset = false } = parameters
  if ((remove && typed === undefined) || (reset && (remove || typed !== undefined)))
    throw new KnosError('usage', remove ? '--remove needs a rule.' : '--reset takes no rule.', {
      hint: 'Run `knos team private` to list them.',
    })
  const current = async (team: Team): Promise<string[]> =>
    (await currentDocument(machine, team, 'rules')).split('\n').filter(Boolean)
  if (typed === undefined && !reset) {
    const team = chooseTeam(machine, parameters)
    return { ...teamView(team), rules: await current(team) }
  }

  const rule = typed === undefined ? undefined : toRule(context, locateRepo(machine, cwd), typed)
  return withAdminTurn(context, parameters, async (turn) => {
    const { team, chain } = turn
    const before = reset ? [] : await current(team)
    const others = before.filter((each) => each !== rule && !(remove && each === typed?.trim()))
    if (remove && others.length === before.length)
      throw new KnosError('no_such_rule', `${team.name} has no rule ${rule}.`, {
        hint: 'Run `knos team private` to list them.',
      })
    const rules = remove || rule === undefined ? others : [...others, rule]
    const isSame = !reset && rules.join('\n') === before.join('\n')
    const landed = isSame
      ? await changeTeam(turn, [])
      : await setDocument(context, turn, 'rules', rules.join('\n'))
    await sendSlices(context, { team })
    return { ...teamView(team), rules, ...sentOn(chain.name, landed) }
  })
}
