import type { LocalAccount } from 'viem'
import { unlockWallet } from '../chain/wallet/wallet'
import { errorCode, KnosError, messageOf } from '../errors'
import type { Machine } from '../machine'
import { connectHttp, type McpConnection, refusalBody, type ToolResult } from '../mcp-client/connect'
import type { Reply } from '../reply'
import type { Peer } from '../sharing/machine-database'
import { printableData } from '../text/printable'
import { signIn } from './authenticators/siwe/sign-in'
import { ownerRefused } from './owner-refused'
import { OwnerReply } from './owner-reply'
import { PATHS } from './protocol'
import { digestOf, isSignedBy, Receipt } from './receipt'
import { dialFrom } from './transports/transports'

export type OwnerCall = { tool: string; input: Record<string, unknown>; repo?: string | undefined }

type Session = { account: LocalAccount; connection: McpConnection }

/** Sign-ins, kept for the life of a process so that an agent's every question does not need the key. */
const sessions = new WeakMap<Machine, Map<string, Session>>()

/** Returns a joined owner's reply, with control codes removed, once its receipt shows that they signed it. */
export async function askOwner(
  machine: Machine,
  peer: Peer,
  call: OwnerCall,
): Promise<{ reply: Reply; receipt: Receipt }> {
  const { result, account } = await callSignedIn(machine, peer, call)
  if (result.isError) throw ownerRefused(peer.url, result.structured, result.text)

  const { receipt: unchecked, ...said } = result.structured ?? {}
  const receipt = Receipt.safeParse(unchecked).data
  const reply = OwnerReply.safeParse(said).data
  const fits =
    receipt?.reader === account.address &&
    receipt.request === digestOf({ tool: call.tool, input: call.input }) &&
    receipt.reply === digestOf(said)
  if (reply && fits && (await isSignedBy(receipt, peer.owner)))
    return { reply: printableData({ ...reply, held: [] }), receipt }
  throw new KnosError(
    'bad_receipt',
    `The reply from ${peer.url} is not one that ${peer.owner} signed, so it was dropped.`,
    { hint: 'Tell the owner: something between you may be changing it.' },
  )
}

async function callSignedIn(
  machine: Machine,
  { url, owner, networks }: Peer,
  { tool, input, repo }: OwnerCall,
): Promise<{ result: ToolResult; account: LocalAccount }> {
  const open = sessions.get(machine) ?? new Map<string, Session>()
  sessions.set(machine, open)
  const key = `${owner} ${url}`
  const kept = open.get(key)
  const ask = async ({ account, connection }: Session): ReturnType<typeof callSignedIn> => ({
    account,
    result: await connection.call(tool, { ...input, repo }),
  })
  try {
    if (kept) return await ask(kept)
  } catch (error) {
    // The token has lapsed, or the server was restarted.
    if (errorCode(error) !== '401') throw explain(url, error)
  }
  try {
    const account = unlockWallet(machine)
    const dial = dialFrom({ machine, networks })
    const token = await signIn(account, { url, owner, now: machine.now() }, dial)
    const session = { account, connection: await connectHttp(url + PATHS.mcp, token, dial) }
    open.set(key, session)
    return await ask(session)
  } catch (error) {
    throw explain(url, error)
  }
}

function explain(url: string, error: unknown): KnosError {
  return error instanceof KnosError ? error : ownerRefused(url, refusalBody(error), messageOf(error))
}
