import { z } from 'zod'
import { LIMITS } from '../../limits'
import { address, hex32 } from '../protocol'
import { Receipt } from '../receipt'
import { HUB_LIMITS } from './limits'
import { Batch, CitedEvidence, count, id, marks, name, path, place, Signed, time } from './slice-shapes'

export const FolderLimitShape = z.object({
  repo: name,
  root: name,
  folders: z.array(path).max(LIMITS.paths),
  salt: hex32,
})

/** What every reading route takes: the folders that the reader is limited to, which the chain has only a hash of. */
const reader = { only: FolderLimitShape.optional() }

/** By its marks, or by name. With neither, every repo. */
const repo = z.object({ marks: marks.optional(), name: name.optional() })

const TeamDocument = z.object({ salt: hex32, text: z.string().max(LIMITS.factCharacters) })
const documentKind = z.enum(['instructions', 'rules'])

/** Where an answer is from. A fact comes with what its author signed. */
const Provenance = z.object({ owner: address, place, signed: Signed.optional() })

const OwnClaim = z.object({
  id: count,
  /** Null if it is not the team's to know. */
  topic: name.nullable(),
  paths: z.array(path).max(LIMITS.paths),
  by: name,
  until: time,
})

const TeamClaim = OwnClaim.extend({
  owner: address,
  place,
  marks,
  overriddenBy: z.array(z.object({ owner: address, by: name })).max(100),
})

const ClaimName = TeamClaim.pick({ owner: true, place: true, id: true })

const HubFact = z.object({
  ...Provenance.required().shape,
  marks,
  repo: name,
  disputedBy: z.array(id).max(100),
  /** In a brief, the facts from the asking machine that it corrects, by the ids that they have there. */
  disputes: z.array(id).max(100).optional(),
  evidence: z.array(CitedEvidence).max(1000),
  staleReason: z.string().optional(),
})

const HubState = z.object({
  version: id,
  role: z.enum(['reader', 'writer', 'admin']),
  slices: z.array(
    z.object({
      owner: address,
      place,
      repo: z.object({ name, marks }),
      folders: z.array(path),
      syncedAt: time,
      /** Of one's own slices: the last batch, or null if the hub has changed the slice since. */
      number: count.nullable(),
    }),
  ),
  claims: z.array(TeamClaim),
  /** The newest constraints, pitfalls and decisions of each repo. */
  facts: z.array(HubFact),
  documents: z.partialRecord(documentKind, TeamDocument),
  /** The documents that the chain has a hash of, and the hub does not have. */
  lacks: z.array(documentKind),
})

const done = z.object({})

/** What a member and a hub say to each other. Each is a POST of JSON, and each side parses all that it is sent. */
export const ROUTES = {
  read: {
    request: z.object({
      ...reader,
      repo,
      tool: z.enum(['search', 'read', 'about', 'route']),
      subject: z.string(),
      also: z.array(z.string()).optional(),
      limit: z.number().optional(),
      sources: z.array(z.string()).optional(),
      path: z.string().optional(),
      since: z.string().optional(),
      asOf: z.string().optional(),
    }),
    // Loose, because the receipt covers the reply as it was sent.
    reply: z.looseObject({ origins: z.record(id, Provenance).default({}), receipt: Receipt }),
  },
  /** Given the `version` that it last got, it waits for a change, and answers null if none comes. */
  state: {
    request: z.object({ ...reader, machine: id, version: id.optional() }),
    reply: z.object({ state: HubState.nullable() }),
  },
  facts: {
    request: z.object({ ...reader, repo, skip: count }),
    reply: z.object({ facts: z.array(HubFact), next: count.nullable() }),
  },
  items: {
    request: z.object({ place, after: z.string().max(16) }),
    reply: z.object({
      number: count.nullable(),
      /** The highest that the slice has had. */
      last: count,
      items: z.array(z.object({ key: id, digest: id, kind: z.enum(['file', 'commit', 'session', 'fact']) })),
    }),
  },
  /** `block` is where the sender saw its grants, which the hub's node may not have reached. */
  batch: { request: Batch.extend({ block: count }), reply: done },
  /** All of one project's claims, in place of those that it had. */
  claims: {
    request: z.object({
      place,
      marks,
      number: count,
      claims: z.array(OwnClaim).max(HUB_LIMITS.claims),
      overrides: z.array(ClaimName.extend({ by: name })).max(HUB_LIMITS.claims),
    }),
    reply: z.object({
      /** Those that were not taken, each with the claims in its way. */
      lost: z.array(z.object({ id: count, to: z.array(TeamClaim) })),
      claims: z.array(TeamClaim),
    }),
  },
  document: { request: z.object({ kind: documentKind, document: TeamDocument, block: count }), reply: done },
  /** Something has changed on the chain at `block`: these grants of the sender's ended, or this membership did. */
  notice: {
    request: z.object({
      block: count,
      folderIds: z.array(hex32).max(1000).optional(),
      member: address.optional(),
      drop: z.boolean().optional(),
    }),
    reply: done,
  },
  audit: {
    request: z.object({
      readers: z.array(address).max(100).optional(),
      since: time.optional(),
      until: time.optional(),
      limit: count.max(1000),
    }),
    reply: z.object({
      entries: z.array(
        z.object({
          entry: count,
          at: time,
          reader: address,
          via: z.literal('hub'),
          client: name.optional(),
          tool: name,
          question: z.string().nullable(),
          outcome: z.enum(['allowed', 'denied', 'failed']),
          answers: z.array(id),
          blockNumber: count.nullable(),
          hash: hex32,
        }),
      ),
    }),
  },
} as const

export type RouteName = keyof typeof ROUTES
export type RequestOf<Name extends RouteName> = z.infer<(typeof ROUTES)[Name]['request']>
export type ReplyOf<Name extends RouteName> = z.infer<(typeof ROUTES)[Name]['reply']>

export type HubState = z.infer<typeof HubState>
export type HubFact = z.infer<typeof HubFact>
export type Provenance = z.infer<typeof Provenance>
export type OwnClaim = z.infer<typeof OwnClaim>
export type TeamClaim = z.infer<typeof TeamClaim>

export const HEALTH_PATH = '/health'

export function hubPath(team: string, route: RouteName): string {
  return `/teams/${team}/${route}`
}
