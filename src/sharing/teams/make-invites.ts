import { formatEther } from 'viem'
import { inviteCall, inviteFunding, type Offer } from '../../chain/teams/invite-calls'
import { deriveInviteKey, type InviteKey, recoverInviteKey } from '../../chain/teams/invite-key'
import { type Named, roleOn } from '../../chain/teams/read-roster'
import { canExpire, type Role } from '../../chain/teams/roles'
import { seal } from '../../chain/teams/seal'
import type { Landed } from '../../chain/write-grants'
import { KnosError } from '../../errors'
import { findInvites, findMember, nobodyCalled } from './find-member'
import { limitHash, limitSalt } from './folder-limit'
import { writeCode } from './invite-code'
import type { FolderLimit } from './team-records'
import type { TeamTurn } from './team-turn'
import { checkTerms } from './terms'

/** What was asked for. Whatever is undefined is the default, or with `replace` the member's present term. */
export type InviteTerms = {
  role: Role | undefined
  duration: number | null | undefined
  only: FolderLimit | null
  replace: boolean
}

/** An invite with its code. It is `repeated` if this wallet had made it before, and so nothing was sent for it. */
export type MadeInvite = Omit<Offer, 'sealedName'> & { name: string; code: string; repeated: boolean }

/** `funding` is the ETH that went with each new invite. */
export type MadeInvites = Landed & { invites: MadeInvite[]; funding: string }

/** Invites people in one transaction. One whom this wallet has invited already gets the same code again. */
export async function makeInvites(
  turn: TeamTurn,
  names: readonly string[],
  terms: InviteTerms,
): Promise<MadeInvites> {
  const { chain, team, roster, send } = turn
  const planned = names.map((name) => ({
    name,
    ...(earlierInvite(turn, name, terms) ?? newInvite(turn, name, terms)),
  }))
  const offers = planned.filter(({ repeated }) => !repeated).map(({ offer }) => offer)
  const funding = offers.length > 0 ? await inviteFunding(chain) : 0n
  const landed =
    offers.length > 0
      ? await send(inviteCall(team.address, offers, funding))
      : { transaction: null, blockNumber: roster.head.blockNumber }

  const common = {
    network: chain.name,
    team: team.address,
    teamName: team.givenName,
    secret: team.secret,
    only: terms.only,
  }
  const invites = planned.map(({ name, offer, key, repeated }) => {
    return { ...offer, name, repeated, code: writeCode({ ...common, key: key.privateKey }) }
  })
  return { ...landed, invites, funding: formatEther(funding) }
}

type Planned = { offer: Offer; key: InviteKey; repeated: boolean }

/** A command that was killed after it sent has shown no code, so running it again must. */
function earlierInvite(
  { team, roster, walletKey }: TeamTurn,
  name: string,
  terms: InviteTerms,
): Planned | undefined {
  const invite = findInvites(roster.invites, name).find(({ state }) => state === 'open')
  if (!invite) return undefined
  const key = recoverInviteKey(walletKey, team.address, invite)
  const usual = terms.replace ? invite : { role: usualRole(terms), duration: null }
  const isSame =
    key &&
    invite.role === (terms.role ?? usual.role) &&
    invite.duration === (terms.duration === undefined ? usual.duration : terms.duration) &&
    invite.only === hashFor(key, terms) &&
    !(terms.replace && findMember(roster, name))
  if (isSame) return { offer: { ...invite, replaces: null }, key, repeated: true }
  throw new KnosError(
    'already_invited',
    `${name} has an open invite${key ? ' on other terms' : ' from another admin'}.`,
    {
      hint: `Run \`knos team remove ${invite.key}\` to withdraw it, then invite again.`,
    },
  )
}

function newInvite(turn: TeamTurn, name: string, terms: InviteTerms): Planned {
  const { team, roster, walletKey } = turn
  const holder = findMember(roster, name)
  if (holder && roleOn(roster, holder.address) && !terms.replace)
    throw new KnosError('name_taken', `${name} is already in ${team.name}.`, {
      hint: 'Choose another name, or add --replace if they have a new key.',
    })
  const usual = terms.replace ? termsOf(turn, holder, terms) : { role: usualRole(terms), duration: null }
  const role = terms.role ?? usual.role
  const duration = terms.duration === undefined ? (canExpire(role) ? usual.duration : null) : terms.duration
  checkTerms(role, { expires: duration !== null, limited: terms.only !== null })

  const sealedName = seal(team.secret, name)
  const key = deriveInviteKey(walletKey, team.address, sealedName)
  const replaces = terms.replace && holder ? holder.address : null
  const offer = { key: key.account.address, sealedName, role, duration, only: hashFor(key, terms), replaces }
  return { offer, key, repeated: false }
}

/** Returns what a member has now, for their new key. It never gives that key more unasked. */
function termsOf(
  { team, roster, account }: TeamTurn,
  holder: Named | undefined,
  terms: InviteTerms,
): Pick<Offer, 'role' | 'duration'> {
  const role = roleOn(roster, holder?.address)
  if (!holder || !role) throw nobodyCalled(team)
  if (holder.address === account.address)
    throw new KnosError('bad_terms', 'An invite lapses with its admin, so you cannot replace your own key.', {
      hint: 'Invite the new key as an admin under another name, then remove this one from there.',
    })
  const member = roster.members.find(({ address }) => address === holder.address)
  if (member?.only && !terms.only && (terms.role ?? role) === 'reader')
    throw new KnosError(
      'bad_terms',
      `${holder.name} is limited to some folders, and the chain holds only their hash.`,
      {
        hint: 'Name the folders again with --only.',
      },
    )
  return { role, duration: member?.expiresAt ? member.expiresAt - roster.head.timestamp : null }
}

function usualRole({ only }: InviteTerms): Role {
  return only ? 'reader' : 'writer'
}

function hashFor({ privateKey }: InviteKey, { only }: InviteTerms): Offer['only'] {
  return only && limitHash(only, limitSalt(privateKey))
}
