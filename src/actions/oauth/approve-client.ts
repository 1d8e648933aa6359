import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import type { Machine } from '../../machine'
import { typedApproval } from '../../remote/authenticators/oauth/approvals'
import { readCode } from '../../remote/authenticators/oauth/codes'
import { type Place, placesTagged, visit } from '../../remote/authenticators/oauth/places'
import { keptAccount } from '../../remote/kept-account'
import { findKnown } from '../../sharing/known-people'
import { namesIn } from '../../team/member-names'
import { printableLine } from '../../text/printable'
import { isoTime } from '../../text/time'

export type ApproveClientParameters = {
  /** As the consent page shows it. */
  code: string
  /** Sign. Without it, nothing is approved. */
  yes?: boolean | undefined
  /** The team or owner that the code is from, if it could be from two. */
  from?: string | undefined
}

export type ApproveClientResult = {
  approved: boolean
  code: string
  /** The name that it chose for itself. */
  client: string
  redirect: string
  askedAt: string
  resource: string
  /** The team or owner whose memory it reads. */
  from: string
  /** This wallet, in whose name it reads. */
  reader: string
  /** What that is now. It follows every later share and unshare. */
  folders: { repo: string; path: string; sharedBy: string | null }[]
}

/** Returns who is asking by a code and what they would read. With `yes`, lets them read as this wallet. */
export async function approveClient(
  context: Context,
  parameters: ApproveClientParameters,
): Promise<ApproveClientResult> {
  requireOwner(context, 'approve a browser agent')
  const { machine } = context
  const { yes = false, from } = parameters
  const code = readCode(parameters.code)
  if (!code)
    throw new KnosError('bad_code', 'That is not a code from a consent page.', {
      hint: 'It has three groups of four letters. To approve a fact, run `knos facts approve`.',
    })
  const place = placeOf(machine, code, from)
  const { team } = place
  const { server, call } = await visit(machine, place)
  const which = { code, team: team?.address ?? null, only: team?.only }
  const { folders, askedAt, ...shown } = await call('show', which)
  const owners = folders.flatMap(({ owner }) => owner ?? [])
  const nameOf = team && (await namesIn(machine, team, owners))
  const account = keptAccount(machine)
  if (yes) {
    const signature = await account.signTypedData(typedApproval({ ...shown, server, code }))
    await call('approve', { ...which, signature })
  }
  return {
    approved: yes,
    code,
    client: printableLine(shown.client, 200),
    redirect: shown.redirect,
    askedAt: isoTime(askedAt),
    resource: printableLine(shown.resource, 400),
    from: place.name,
    reader: account.address,
    folders: folders.map(({ repo, path, owner }) => ({
      repo,
      path,
      sharedBy: owner ? (nameOf?.(owner) ?? owner) : null,
    })),
  }
}

function placeOf(machine: Machine, code: string, from: string | undefined): Place {
  const tagged = placesTagged(machine, code)
  const [place, another] = from === undefined ? tagged : findKnown(tagged, from)
  if (!place)
    throw new KnosError(
      'unknown_code',
      `That code is not from ${from === undefined ? 'a team or owner that this machine has joined' : 'that team or owner'}.`,
      {
        hint: 'Check its first four letters. If they are right, run `knos join` first.',
      },
    )
  if (another)
    throw new KnosError('usage', 'That code could be from more than one team or owner.', {
      hint: `Add --from and one of: ${tagged.map(({ address, name }) => `${address} (${name})`).join(', ')}.`,
    })
  return place
}
