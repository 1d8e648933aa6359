import { Hono } from 'hono'
import type { z } from 'zod'
import type { Admitted } from '../../access/admit'
import type { Teammate } from '../../access/caller'
import { errorCode, KnosError } from '../../errors'
import { check } from '../../hub/check'
import { hubOf } from '../../hub/hub'
import { readable, slicesOf } from '../../hub/readable'
import {
  APPROVALS,
  type ApprovalReply,
  type ApprovalRequest,
  type ApprovalRoute,
  approvalPath,
  isApprovedBy,
} from '../../remote/authenticators/oauth/approvals'
import { connectionsOf, endConnection } from '../../remote/authenticators/oauth/connections'
import { OAUTH_LIMITS } from '../../remote/authenticators/oauth/limits'
import type { Pending } from '../../remote/authenticators/oauth/requests'
import type { OauthSite } from '../../remote/authenticators/oauth/site'
import { foldersSharedWith } from '../../sharing/shared-with'
import { refuse } from '../guards'
import { jsonBody } from '../json-body'
import { rateLimit } from '../rate-limit'
import type { TeammateEnv } from '../teammate-env'

type Handlers = {
  [Name in ApprovalRoute]: (caller: Teammate, request: ApprovalRequest<Name>) => Promise<ApprovalReply<Name>>
}
type Which = ApprovalRequest<'show'>
type Shown = ApprovalReply<'show'>

/** The refusals that are safe to send as they are. */
const STATUS: Readonly<Record<string, 400 | 403 | 409 | 410 | 429>> = {
  bad_signature: 400,
  nothing_shared: 403,
  not_member: 403,
  wrong_limit: 409,
  not_hub: 409,
  no_rules: 409,
  unknown_code: 410,
  rate_limited: 429,
}

/** Returns what `knos approve` calls, once its wallet has signed in. */
export function approvalRoutes(context: Admitted<'owner'>, site: OauthSite): Hono<TeammateEnv> {
  const { machine, server, requests } = site
  const tries = rateLimit(OAUTH_LIMITS.codesPerMinute, machine.now)

  /** Wallets are free, so a limit for each would stop no guessing. Only one with something to read may try at all. */
  async function look(caller: Teammate, which: Which): Promise<{ pending: Pending; shown: Shown }> {
    const folders = await foldersOf(context, caller, which)
    if (tries(caller.address) > 0) throw refusal('rate_limited', 'Too many codes were tried.')
    const pending = requests.waiting(which.code)
    if (pending?.resource.team !== which.team) throw unknownCode()
    const { client, redirect, resource, askedAt } = pending
    return { pending, shown: { client: client.name, redirect, resource: resource.url, askedAt, folders } }
  }

  const handlers: Handlers = {
    show: async (caller, which) => (await look(caller, which)).shown,
    async approve(caller, { signature, ...which }): Promise<ApprovalReply<'approve'>> {
      const { pending, shown } = await look(caller, which)
      if (!(await isApprovedBy(caller.address, { ...shown, server, code: which.code }, signature)))
        throw refusal('bad_signature', 'The signature is not for this request.')
      // Somebody else may have been quicker.
      if (requests.waiting(which.code) !== pending) throw unknownCode()
      requests.approve(pending, { address: caller.address, only: which.team ? which.only : undefined })
      return {}
    },
    list: async ({ address }) => ({ connections: connectionsOf(machine, address) }),
    revoke: async ({ address }, { id }) => ({ revoked: endConnection(machine, address, id) ?? null }),
  }

  const app = new Hono<TeammateEnv>()
  for (const route of Object.keys(APPROVALS) as ApprovalRoute[])
    app.post(approvalPath(route), async (http) => {
      const { data } = (APPROVALS[route].request as z.ZodType).safeParse(await jsonBody(http))
      if (!data) return refuse(http, 400, 'bad_arguments', 'The request is malformed, or past a limit.')
      try {
        return http.json(await handlers[route](http.get('teammate'), data as never))
      } catch (error) {
        const status = STATUS[errorCode(error)]
        if (!status || !(error instanceof KnosError)) throw error
        return refuse(http, status, error.code, error.message)
      }
    })
  return app
}

/** Returns what the chain lets a caller read now, of a team or of this owner. Throws for a stranger to it. */
async function foldersOf(
  context: Admitted<'owner'>,
  caller: Teammate,
  { team, only }: Which,
): Promise<Shown['folders']> {
  if (!team) {
    const { folders } = await foldersSharedWith(context, caller)
    if (folders.length === 0) throw refusal('nothing_shared', 'Nothing shared with you.')
    return folders.map(({ repo, path }) => ({ repo, path }))
  }
  const hub = hubOf(context.machine, team)
  const slices = slicesOf(hub)
  const checked = await check(hub, caller.address, { slices })
  return readable(hub, { ...caller, only }, checked, slices).flatMap(({ slice: { record }, grants }) =>
    grants
      .filter(({ folder }) => !checked.rules?.rules?.hides(folder))
      .map(({ folder }) => ({ repo: record.manifest.repo.name, path: folder, owner: record.owner })),
  )
}

function unknownCode(): KnosError {
  return refusal('unknown_code', 'The code is used, old or unknown.')
}

function refusal(code: string, message: string): KnosError {
  return new KnosError(code, message, { hint: 'Run `knos approve` again.' })
}
