import { draftFact } from '../facts/draft-fact'
import type { FactKind } from '../facts/kinds'
import { idInTeam } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { addCorrection } from '../store/memory/corrections'
import { addFact, putEvidence, setApproved } from '../store/memory/facts'
import { keyedId } from '../store/memory/ids'
import { indexable } from '../store/memory/passage'
import type { Judge } from '../store/memory/privacy'
import { PUBLIC } from '../store/memory/privacy'
import type {
  CommitItem,
  FactItem,
  FileItem,
  ItemName,
  SessionItem,
  SliceItem,
} from '../store/memory/slice-item'
import { foldersOrigin, keepSigned, placeFile } from '../store/memory/slice-store'
import type { TreeName } from '../store/memory/tree-names'
import { ensureTree, putCommit } from '../store/memory/trees'
import type { ChunkDraft } from '../store/memory/write-files'
import { addFile } from '../store/memory/write-files'
import { addCommit } from '../store/memory/write-messages'
import type { Writer } from '../store/memory/write-passages'
import { addOrigin, addPassage, appendToJournal, findOrigin, restOn } from '../store/memory/write-passages'
import { impactsOf } from '../text/terms'

type Hex = `0x${string}`

/** Stores an item that has been made ready, and returns its origin. */
export type Put = (writer: Writer) => number

/** Stand-ins for the paths that a commit touched outside the grants. The gate takes a lockfile for a companion. */
const BEYOND = { companions: '/elsewhere.lock', others: '/elsewhere' }

/** The owner has judged it already, by rules that the hub does not have. */
export const AS_SENT: Judge = { path: () => PUBLIC, allowed: new Set() }

/** Returns how to store an item. Ids of code and commits follow from their content, so copies in other slices have the same. */
export async function prepareItem(team: Team, owner: Hex, item: SliceItem): Promise<Put> {
  const idOf = (...parts: (string | number)[]): string => keyedId({ key: team.secret }, ...parts.map(String))
  switch (item.kind) {
    case 'file':
      return prepareFile(item, idOf)
    case 'commit':
      return prepareCommit(item, idOf)
    case 'session':
      return prepareSession(item, owner)
    case 'fact':
      return prepareFact(item, owner, team)
  }
}

type IdOf = (...parts: (string | number)[]) => string

function prepareFile({ path, blob, at, trees, chunks }: FileItem, idOf: IdOf): Put {
  const drafts = chunks.map(({ text, line, symbols, ...chunk }): ChunkDraft => {
    const id = idOf('file', path, line, text)
    return {
      ...chunk,
      id,
      text,
      line,
      impacts: impactsOf(indexable({ kind: 'file', ref: path, at, text })),
      symbols: symbols.map((symbol) => ({
        ...symbol,
        container: symbol.container ?? undefined,
        id: idOf('symbol', id, JSON.stringify(symbol)),
        impacts: impactsOf(indexable({ ...symbol, kind: 'symbol', ref: path, at, text })),
      })),
    }
  })
  return (writer) => {
    const origin = addFile(writer, { path, blob, at, chunks: drafts })
    for (const tree of trees)
      placeFile(writer.store, ensureTree(writer.store, tree as TreeName), origin, path)
    return origin
  }
}

function prepareCommit(
  { sha, at, trees, paths, beyond, isShallow, author, texts }: CommitItem,
  idOf: IdOf,
): Put {
  const drafts = texts.map((text) => ({
    id: idOf('commit', sha, author, at, text),
    text,
    impacts: impactsOf(indexable({ kind: 'commit', ref: sha, at, text, author })),
  }))
  return (writer) => {
    const all = beyond ? [...paths, BEYOND[beyond]] : paths
    const origin = addCommit(writer, { sha, at, author, drafts, paths: all, isBoundary: isShallow })
    for (const tree of trees) putCommit(writer.store, ensureTree(writer.store, tree as TreeName), origin)
    return origin
  }
}

function prepareSession(
  { key, session, host, at, paths, folders, turns }: SessionItem & ItemName,
  owner: Hex,
): Put {
  const drafts = turns.map((turn) => ({
    ...turn,
    impacts: impactsOf(indexable({ ...turn, kind: 'session', ref: session })),
  }))
  return (writer) => {
    const { store } = writer
    const exchange = { kind: 'session', ref: session, version: key } as const
    // The gate looks at what came earlier in a session, not all of which is sent.
    const earlier = addOrigin(store, { ...foldersOrigin(exchange), at, host })
    for (const folder of folders) restOn(writer, earlier, folder, false)
    const origin = addOrigin(store, { ...exchange, at, host })
    for (const { path, edited } of paths) restOn(writer, origin, path, edited)
    for (const { id, part, ...turn } of drafts) {
      const place = { origin, kind: 'session', flagged: false, restsOnPrivate: false } as const
      const passage = addPassage(store, {
        ...turn,
        ...place,
        id: idInTeam(owner, id),
        part: part ?? undefined,
      })
      appendToJournal(store, { ...turn, kind: 'session', passage })
    }
    return origin
  }
}

async function prepareFact(
  { fact, signature, evidence }: FactItem,
  owner: Hex,
  { secret }: Team,
): Promise<Put> {
  const { text, paths, at, author } = fact
  const id = idInTeam(owner, fact.id)
  const draft = await draftFact(
    { key: secret },
    {
      text,
      paths,
      at,
      kind: fact.kind as FactKind,
      about: fact.about ?? undefined,
      key: fact.key ?? undefined,
    },
  )
  return (writer) => {
    const { store } = writer
    // No fact here retires another, so none needs the topics by which they would meet.
    const seq = addFact(writer, { ...draft, id, credential: undefined, topics: [] })
    appendToJournal(store, { kind: 'fact', passage: seq, at, author, text, detail: { sent: true } })
    setApproved(store, seq, fact.approved)
    keepSigned(store, seq, { fact, signature })
    for (const target of fact.corrects) addCorrection(store, id, target)
    for (const cited of evidence)
      putEvidence(
        store,
        seq,
        cited.kind === 'fact' || cited.kind === 'session'
          ? { ...cited, ref: idInTeam(owner, cited.ref) }
          : cited,
      )
    return findOrigin(store, { kind: 'fact', ref: id }) as number
  }
}
