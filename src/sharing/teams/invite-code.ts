import { type Address, concatHex, getAddress, type Hex, hexToBytes, toHex } from 'viem'
import { z } from 'zod'
import { chooseNetworkName, LOCAL, networkFacts } from '../../chain/network-choice'
import { SECRET_BYTES } from '../../chain/teams/found-team'
import { parsePrivateKey } from '../../chain/wallet/keystore'
import { KnosError } from '../../errors'
import { findInviteCodes, frameCode, hasCodePrefix } from '../../text/invite-frame'
import { isNickname } from '../../text/nickname'
import type { FolderLimit } from './team-records'

const VERSION = 1
/** Stands for the embedded chain, whose own id is also that of most development nodes. */
const EMBEDDED = 0
/** What is public comes first, so that a code cut short in some log gives nothing away. */
const BYTES = { version: 1, chainId: 8, team: 20, key: 32, secret: SECRET_BYTES }

/** All that an invite code holds. It never holds an RPC URL. */
export type InviteCode = {
  network: string
  team: Address
  teamName: string
  /** The invite's private key. */
  key: Hex
  secret: Hex
  only: FolderLimit | null
}

const Limit = z.tuple([z.string(), z.string(), z.array(z.string())])

/** Returns the text to hand to the person invited. */
export function writeCode({ network, team, teamName, key, secret, only }: InviteCode): string {
  const chainId = network === LOCAL ? EMBEDDED : networkFacts(network).chainId
  const words = only ? `${teamName}\n${JSON.stringify([only.repo, only.root, only.folders])}` : teamName
  const fields = [
    toHex(VERSION, { size: BYTES.version }),
    toHex(chainId, { size: BYTES.chainId }),
    team,
    key,
    secret,
    toHex(words),
  ]
  return frameCode(BigInt(concatHex(fields)).toString(32))
}

/** Returns what the one code in a text holds. No error repeats any of the text. */
export function readCode(text: string): InviteCode {
  const [found, another] = findInviteCodes(text)
  const hint = 'Copy all of it again, from "knosinvite" to the end.'
  if (another)
    throw new KnosError('bad_code', 'That is more than one invite code.', { hint: 'Give only your own.' })
  if (found?.state === 'mistyped')
    throw new KnosError('code_mistyped', 'The invite code is mistyped: its checksum does not match.', {
      hint,
    })
  if (found?.state === 'whole') return unpack(found.contents)
  if (found || hasCodePrefix(text))
    throw new KnosError('code_cut', 'The invite code is cut: some of it is missing.', { hint })
  if (/[a-z\d]{40}/i.test(text))
    throw new KnosError('code_cut', 'The start of the invite code is cut off or mistyped.', { hint })
  throw new KnosError('bad_code', 'That is not an invite code.', {
    hint: "Give the code that `knos team invite` printed, or an owner's URL with --owner.",
  })
}

function unpack(digits: string): InviteCode {
  try {
    const bytes = hexToBytes(
      toHex([...digits].reduce((sum, digit) => sum * 32n + BigInt(Number.parseInt(digit, 32)), 0n)),
    )
    let read = 0
    const take = (count: number): Hex => {
      read += count
      return toHex(bytes.subarray(read - count, read))
    }
    if (Number(take(BYTES.version)) !== VERSION) throw new Error('another version')
    const chainId = Number(take(BYTES.chainId))
    const [team, key, secret] = [getAddress(take(BYTES.team)), take(BYTES.key), take(BYTES.secret)]
    const [teamName = '', limit] = Buffer.from(bytes.subarray(read)).toString().split('\n')
    if (!isNickname(teamName)) throw new Error('no name')
    const network = chainId === EMBEDDED ? LOCAL : chooseNetworkName({ network: String(chainId), env: {} })
    parsePrivateKey(key, 'The code')
    if (limit === undefined) return { network, team, teamName, key, secret, only: null }
    const [repo, root, folders] = Limit.parse(JSON.parse(limit))
    return { network, team, teamName, key, secret, only: { repo, root, folders } }
  } catch {
    // With no cause, since that could quote the code.
    throw new KnosError('bad_code', 'This version of knos cannot read that invite code.', {
      hint: 'Upgrade knos, or ask for a new code.',
    })
  }
}
