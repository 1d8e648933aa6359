import { type Address, type Hex, type TypedDataDefinition, verifyTypedData } from 'viem'
import { z } from 'zod'
import { LIMITS } from '../../../limits'
import { isLoopback } from '../../../text/loopback'
import { FolderLimitShape } from '../../hub/routes'
import { address, DOMAIN, signature } from '../../protocol'
import { OAUTH_LIMITS } from './limits'
import { isSafeRedirect } from './redirects'

export const NOT_FROM_OTHERS =
  'Approve only if you began this yourself, just now. If somebody sent you the code or the link, they would read as you.'

const text = z.string().max(LIMITS.nameCharacters)
const time = z.number().min(0).max(8e15)

/** With no team, the code is for the server's own shares. */
const Which = z.object({
  code: z.string().max(20),
  team: address.nullable(),
  only: FolderLimitShape.optional(),
})

const Shown = z.object({
  client: z.string().max(2 * OAUTH_LIMITS.nameCharacters),
  redirect: z.string().refine(isSafeRedirect),
  resource: text,
  askedAt: time,
  /** What the approver may read there now. On a hub, each has the member who shared it. */
  folders: z.array(z.object({ repo: text, path: text, owner: address.optional() })),
})

/** One approval, for as long as its client keeps its tokens fresh. */
const Connection = z.object({
  id: text,
  /** Its name, and the host that its code was sent to. */
  client: text,
  address,
  resource: text,
  team: address.nullable(),
  approvedAt: time,
  refreshedAt: time,
})

/** What `knos approve` and a server say to each other, behind sign-in. Each is a POST of JSON. */
export const APPROVALS = {
  show: { request: Which, reply: Shown },
  approve: { request: Which.extend({ signature }), reply: z.object({}) },
  list: { request: z.object({}), reply: z.object({ connections: z.array(Connection) }) },
  revoke: { request: z.object({ id: text }), reply: z.object({ revoked: Connection.nullable() }) },
} as const

export type ApprovalRoute = keyof typeof APPROVALS
export type ApprovalRequest<Name extends ApprovalRoute> = z.infer<(typeof APPROVALS)[Name]['request']>
export type ApprovalReply<Name extends ApprovalRoute> = z.infer<(typeof APPROVALS)[Name]['reply']>
export type Connection = z.infer<typeof Connection>

export function approvalPath(route: ApprovalRoute): string {
  return `/approvals/${route}`
}

/** All that the person was shown of a request. */
export type Approval = { server: Address; code: string; client: string; redirect: string; resource: string }

/** Returns what the wallet signs. A sign-in lasts minutes and an approval for weeks, so the one does not stand for the other. */
export function typedApproval({ server, code, client, redirect, resource }: Approval): TypedDataDefinition {
  const texts = { code, client, redirect, resource }
  const fields = Object.keys(texts).map((name) => ({ name, type: 'string' }))
  return {
    domain: DOMAIN,
    types: { ApproveClient: [{ name: 'server', type: 'address' }, ...fields] },
    primaryType: 'ApproveClient',
    message: { server, ...texts },
  }
}

export function isApprovedBy(address: Address, approval: Approval, signature: Hex): Promise<boolean> {
  return verifyTypedData({ ...typedApproval(approval), address, signature }).catch(() => false)
}

/** Returns a redirect's host, which is all that a client cannot lie about. A look-alike shows as punycode. */
export function describeRedirect(redirect: string): string {
  const { host, hostname } = new URL(redirect)
  return isLoopback(hostname) ? `${host}, which could be any program on the browser's machine` : host
}
