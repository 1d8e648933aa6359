import type { Address } from 'viem'
import type { TeamRead } from '../../../access/caller'
import type { Client } from './clients'
import { OAUTH_LIMITS } from './limits'
import type { Resource } from './resources'
import { newSecret } from './secrets'

/** What a client asks for. */
export type Asked = {
  client: Client
  redirect: string
  state: string | null
  /** PKCE: the hash of a secret that the client must show to get its tokens. */
  challenge: string
  resource: Resource
  /** What the person types. */
  code: string
}

export type Approver = { address: Address; only?: TeamRead['only'] }

export type Pending = Asked & {
  askedAt: number
  expiresAt: number
  /** Known only to the consent page, so that the authorization code reaches the browser that showed the code. */
  ticket: string
  approval?: Approver & { authorizationCode: string }
}

/** The requests that are between the consent page and their tokens. None outlives a restart. */
export type Requests = {
  open(asked: Asked): Pending
  /** Returns the request that a person's code names, unless it has been approved. */
  waiting(code: string): Pending | undefined
  approve(request: Pending, by: Approver): void
  /** Returns the request of a ticket, as soon as it is approved or after a while. */
  watch(ticket: string): Promise<Pending | undefined>
  /** Returns the request of an authorization code, once. */
  redeem(authorizationCode: string): Required<Pending> | undefined
}

/** Returns the requests of one running server. */
export function createRequests(now: () => number): Requests {
  const all = new Set<Pending>()
  const watchers = new WeakMap<Pending, () => void>()
  const find = (fits: (request: Pending) => boolean): Pending | undefined => {
    for (const request of all) if (now() >= request.expiresAt) all.delete(request)
    return [...all].find(fits)
  }
  return {
    open(asked): Pending {
      const oldest = find(({ approval }) => !approval)
      if (oldest && all.size >= OAUTH_LIMITS.pendingRequests) all.delete(oldest)
      const askedAt = now()
      const request = { ...asked, askedAt, expiresAt: askedAt + OAUTH_LIMITS.requestMs, ticket: newSecret() }
      all.add(request)
      return request
    },
    waiting: (code) => find((request) => request.code === code && !request.approval),
    approve(request, by): void {
      request.approval = { ...by, authorizationCode: newSecret() }
      request.expiresAt = now() + OAUTH_LIMITS.codeMs
      watchers.get(request)?.()
    },
    async watch(ticket): Promise<Pending | undefined> {
      const request = find((each) => each.ticket === ticket)
      if (!request || request.approval) return request
      // One ticket holds one connection open: an earlier watcher is let go.
      watchers.get(request)?.()
      await new Promise<void>((wake) => {
        watchers.set(request, wake)
        setTimeout(wake, OAUTH_LIMITS.waitMs).unref()
      })
      return find((each) => each === request)
    },
    redeem(authorizationCode): Required<Pending> | undefined {
      const request = find(({ approval }) => approval?.authorizationCode === authorizationCode)
      if (!request?.approval) return undefined
      all.delete(request)
      return { ...request, approval: request.approval }
    },
  }
}
