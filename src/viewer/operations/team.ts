import { instructions } from '../../actions/agents/instructions'
import { operation } from '../operation'
import { optional, text, texts } from './shapes'

/** One of the teams that this machine is in. Nothing here joins one, as an invite code names a network. */
const team = text
const INVITE = {
  team,
  names: texts,
  role: optional.text,
  duration: optional.text,
  only: optional.texts,
}

export const TEAM = {
  knownTeams: operation({}, async (context) =>
    (await import('../../actions/teams/known-teams')).knownTeams(context),
  ),
  createTeam: operation({ name: text, as: optional.text }, async (context, input, onStep) =>
    (await import('../../actions/teams/create-team')).createTeam(context, { ...input, onStep }),
  ),
  teamRoster: operation({ team }, async (context, input) =>
    (await import('../../actions/teams/team-roster')).teamRoster(context, input),
  ),
  teamHistory: operation({ team }, async (context, input) =>
    (await import('../../actions/teams/team-history')).teamHistory(context, input),
  ),
  teamAudit: operation({ team, limit: optional.count }, async (context, input) =>
    (await import('../../actions/teams/team-audit')).teamAudit(context, input),
  ),
  inviteToTeam: operation(INVITE, async (context, input, onStep) =>
    (await import('../../actions/teams/invite-to-team')).inviteToTeam(context, { ...input, onStep }),
  ),
  removeFromTeam: operation({ team, who: text, drop: optional.flag }, async (context, input, onStep) =>
    (await import('../../actions/teams/remove-from-team')).removeFromTeam(context, { ...input, onStep }),
  ),
  setTeamRole: operation(
    { team, who: text, role: text, duration: optional.text },
    async (context, input, onStep) =>
      (await import('../../actions/teams/set-team-role')).setTeamRole(context, { ...input, onStep }),
  ),
  teamPrivate: operation(
    { team, rule: optional.text, remove: optional.flag },
    async (context, input, onStep) =>
      (await import('../../actions/teams/team-private')).teamPrivate(context, { ...input, onStep }),
  ),
  teamInstructions: operation({ scope: text, text: optional.text, clear: optional.flag }, instructions),
  muteTeam: operation({ team, muted: optional.flag }, async (context, { team, muted = true }) =>
    (await import('../../actions/teams/mute-team')).muteTeam(context, { team, muted }),
  ),
  sync: operation({ team }, async (context, input) =>
    (await import('../../actions/teams/sync')).sync(context, input),
  ),
}
