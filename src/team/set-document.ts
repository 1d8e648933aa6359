import type { Context } from '../access/context'
import { settingCall } from '../chain/teams/change-call'
import type { Landed } from '../chain/write-grants'
import { KnosError, toKnosError } from '../errors'
import { checkLimit, LIMITS } from '../limits'
import type { Machine } from '../machine'
import { askTimeoutOf } from '../remote/ask-timeout'
import { callHub } from '../remote/hub/call-hub'
import { findHub } from '../remote/hub/find-hub'
import { hubInTime } from '../remote/hub/hub-in-time'
import { documentHash } from '../remote/hub/signatures'
import { findDocument, keepDocument } from '../sharing/teams/documents'
import type { DocumentKind, Team } from '../sharing/teams/team-records'
import type { TeamTurn } from '../sharing/teams/team-turn'
import { newKey } from '../store/memory/store'
import { refreshGiven } from './refresh-given'

/** Returns a team's instructions or private rules as the chain names them now, from this machine or else the hub. */
export async function currentDocument(machine: Machine, team: Team, kind: DocumentKind): Promise<string> {
  const { pin } = await findHub(machine, team)
  const text = (): string | undefined =>
    pin[kind] === null ? '' : findDocument(machine, team, pin[kind])?.text
  if (kind === 'rules' && pin.role !== 'writer' && pin.role !== 'admin')
    throw new KnosError('not_a_writer', `Only ${team.name}'s writers are shown its private rules.`, {
      hint: 'Ask an admin.',
    })
  if (text() === undefined) await refreshGiven(machine, team, { pin })
  const found = text()
  if (found !== undefined) return found
  throw new KnosError('no_document', `Neither this machine nor the hub has ${team.name}'s ${kind}.`, {
    hint: `Ask a writer who has them to run \`knos sync\`. An admin can start again with ${kind === 'rules' ? '--reset' : 'a new file'}.`,
  })
}

/** Puts the hash of a new text on the chain, and gives the text to the hub. An empty text removes the document. */
export async function setDocument(
  context: Context,
  { team, send }: TeamTurn,
  kind: DocumentKind,
  text: string,
): Promise<Landed> {
  const { machine, onNotice } = context
  checkLimit('The text', text.length, LIMITS.factCharacters)
  const document = { salt: `0x${newKey()}` as const, text }
  const hash = text ? documentHash(document) : (`0x${'0'.repeat(64)}` as const)
  // First, so that the chain never names a text that nobody has.
  if (text) keepDocument(machine, team, kind, hash, document)
  const landed = await send(settingCall(team.address, kind, hash))
  const block = landed.blockNumber
  try {
    const { pin } = await findHub(machine, team)
    await hubInTime(machine, team, askTimeoutOf(machine.env), async (signal) => {
      if (text) await callHub(machine, team, 'document', { kind, document, block }, { pin, signal })
      else await callHub(machine, team, 'notice', { block }, { pin, signal })
      await refreshGiven(machine, team, { pin, signal })
    })
  } catch (error) {
    const meanwhile = kind === 'rules' && text ? ', and serves nothing until then' : ''
    onNotice(
      `The hub will get them at this machine's next \`knos sync\`${meanwhile}. ${toKnosError(error).message}`,
    )
  }
  return landed
}
