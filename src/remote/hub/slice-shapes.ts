import { z } from 'zod'
import { LIMITS } from '../../limits'
import { SOURCE_KINDS } from '../../reply'
import type { SignedFact, SliceItem } from '../../store/memory/slice-item'
import { hex32, signature } from '../protocol'
import { HUB_LIMITS } from './limits'

export const id = z.string().regex(/^[\da-f]{16}$/)
export const name = z.string().max(LIMITS.nameCharacters)
export const time = z.number().int().min(-8e15).max(8e15)
export const count = z.number().int().nonnegative()
/** A machine and one of its projects. */
export const place = z.string().regex(/^[\da-f]{16}-[\da-f]{16}$/)
/** Keyed hashes of what a repo is known by. Two clones have one in common. */
export const marks = z.array(id).max(50)
/** As the store writes them: from the top of the repo, with no empty or dotted part. */
export const path = z
  .string()
  .max(4096)
  .refine((text) => text === '.' || text.split('/').every((part) => !/^\.{0,2}$/.test(part)))

const sha = z.string().regex(/^[\da-f]{40,64}$/)
const text = z.string().max(LIMITS.fileBytes)
const short = z.string().max(LIMITS.lineCharacters)
const line = z.number().int().positive()

const Grant = z.object({
  folder: path,
  folderId: hex32,
  branch: name,
  commits: z.enum(['strict', 'related', 'touching']),
  sessions: z.boolean(),
  facts: z.enum(['all', 'approved']),
  formerly: z.array(z.object({ folder: path, commit: sha, until: z.number() })).max(100),
})

/** What an owner signs with each batch. */
export const Manifest = z.object({
  chainId: count,
  hubEpoch: count,
  place,
  /** It only rises. `after` is that of the batch which this one follows, or null for a slice in any state. */
  number: count,
  after: count.nullable(),
  repo: z.object({ name, marks }),
  /** With none, the slice is to be erased. */
  grants: z.array(Grant).max(HUB_LIMITS.folders),
  /** The hash of the team's private rules that the slice was made under. */
  rules: hex32.nullable(),
  /** The SHA-256 of the batch's changes. */
  changes: z.string().max(64),
})

export const Signed = z.object({
  fact: z.object({
    id,
    text: z.string().max(LIMITS.factCharacters),
    kind: z.string().regex(/^[a-z]{1,20}$/),
    about: path.or(name).nullable(),
    key: name.nullable(),
    paths: z.array(path).max(100_000),
    author: name,
    at: time,
    affirmedAt: time,
    approved: z.boolean(),
    corrects: z.array(id).max(1000),
  }),
  signature,
}) satisfies z.ZodType<SignedFact>

export const CitedEvidence = z.object({
  kind: z.enum([...SOURCE_KINDS, 'url']),
  ref: z.string().max(2 * LIMITS.urlCharacters),
  fingerprint: z
    .object({
      path,
      blob: name,
      hash: name,
      span: z.object({ lines: count, characters: count, copies: count }).optional(),
      symbol: text.optional(),
      lookAlikes: count.optional(),
    })
    .optional(),
})

const named = { key: id, digest: id }
const trees = z.array(name).max(1000)

const Item = z.discriminatedUnion('kind', [
  z.object({
    ...named,
    kind: z.literal('file'),
    path,
    blob: name,
    at: time,
    trees,
    chunks: z.array(
      z.object({
        text,
        line,
        endLine: line,
        imports: z.array(short),
        symbols: z.array(
          z.object({ name: short, kind: name, container: short.nullable(), line, endLine: line }),
        ),
      }),
    ),
  }),
  z.object({
    ...named,
    kind: z.literal('commit'),
    sha,
    at: time,
    trees,
    paths: z.array(path),
    beyond: z.enum(['companions', 'others']).nullable(),
    isShallow: z.boolean(),
    author: short,
    texts: z.array(text),
  }),
  z.object({
    ...named,
    kind: z.literal('session'),
    session: name,
    host: name,
    at: time,
    paths: z.array(z.object({ path, edited: z.boolean() })),
    folders: z.array(path),
    turns: z.array(
      z.object({ id, at: time, author: name, text, part: z.enum(['plan', 'todos']).nullable() }),
    ),
  }),
  Signed.extend({ ...named, kind: z.literal('fact'), evidence: z.array(CitedEvidence).max(1000) }).refine(
    (item) => Buffer.byteLength(JSON.stringify({ ...item, signature: '' })) <= HUB_LIMITS.factBytes,
  ),
]) satisfies z.ZodType<SliceItem>

export const Changes = z.object({
  remove: z.array(id).max(HUB_LIMITS.batchItems),
  add: z.array(Item).max(HUB_LIMITS.batchItems),
  /** Something was withdrawn, and not just replaced, so the hub is to rewrite the slice before it answers. */
  erase: z.boolean(),
})

/** The changes travel as the very text that was hashed. */
export const Batch = z.object({ manifest: Manifest, signature, changes: z.string() })

export type Manifest = z.infer<typeof Manifest>
export type SliceGrant = Manifest['grants'][number]
export type Changes = z.infer<typeof Changes>
export type Batch = z.infer<typeof Batch>
