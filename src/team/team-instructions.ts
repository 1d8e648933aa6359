import type { Context } from '../access/context'
import { chooseTeam } from '../sharing/teams/choose-team'
import { withAdminTurn } from '../sharing/teams/team-turn'
import { currentDocument, setDocument } from './set-document'

/** Returns a team's instructions, after an admin has set them to `text` if that is given. */
export async function teamInstructions(
  context: Context,
  name: string,
  text: string | undefined,
): Promise<string> {
  if (text === undefined)
    return currentDocument(context.machine, chooseTeam(context.machine, { team: name }), 'instructions')
  await withAdminTurn(context, { team: name }, (turn) => setDocument(context, turn, 'instructions', text))
  return text
}
