import { underRules } from '../access/scopes'
import { shownEvidence } from '../facts/evidence'
import type { Project } from '../project/project'
import { isWithin } from '../repo/paths'
import { correctionsOf } from '../store/memory/corrections'
import type { ExtraRules } from '../store/memory/hidden-by'
import { keyedId } from '../store/memory/ids'
import type { Listed } from '../store/memory/list-slice'
import { codeDetailsOf, describeOrigins, touchedBy } from '../store/memory/list-slice'
import type { Passage } from '../store/memory/passage'
import { detailsOf, lastAffirmed } from '../store/memory/read-facts'
import { passagesBySeq } from '../store/memory/read-passages'
import type { FolderGrant, Scope } from '../store/memory/scope'
import type {
  CommitItem,
  FactItem,
  FileItem,
  ItemKind,
  ItemName,
  SessionItem,
  SliceChunk,
  SliceItem,
} from '../store/memory/slice-item'
import type { Store } from '../store/memory/store'

/** What is sent of a project: the grants' scope, and the team's rules on top of it. */
export type SliceSource = { project: Project; grants: readonly FolderGrant[]; rules: ExtraRules | undefined }

/** An item's name, with the origin that it is made from. */
export type Entry = ItemName & { kind: ItemKind; origin: number }

export type UnsignedItem = Exclude<SliceItem, FactItem> | (ItemName & Omit<FactItem, 'signature'>)

export function keyOfItem(
  store: Store,
  { kind, ref, version }: Pick<Listed, 'kind' | 'ref' | 'version'>,
): string {
  return keyedId(store, 'item', kind, ref, version)
}

/** Returns the names of the items that some origins make. Files and commits are not read for this. */
export function entriesOf(source: SliceSource, scope: Scope, found: readonly Listed[]): Entry[] {
  const shown = lessHidden(source, scope, found)
  return shown.listed.map((listed) => ({
    ...nameOf(source, shown.scope, listed),
    kind: listed.kind,
    origin: listed.origin,
  }))
}

/** Returns the item that an origin makes, if the gate still shows any of it. */
export function readItem(source: SliceSource, whole: Scope, origin: number): UnsignedItem | undefined {
  const {
    scope,
    listed: [listed],
  } = lessHidden(source, whole, describeOrigins(whole, [origin]))
  const content = listed && contentOf(source, scope, listed)
  return content && { ...nameOf(source, scope, listed), ...content }
}

function lessHidden(
  { rules }: SliceSource,
  whole: Scope,
  found: readonly Listed[],
): { scope: Scope; listed: readonly Listed[] } {
  if (!rules) return { scope: whole, listed: found }
  const scope = underRules(
    whole,
    rules,
    found.flatMap(({ passages }) => passages.map(([seq]) => seq)),
  )
  return {
    scope,
    listed:
      scope.hidden.length === 0
        ? found
        : describeOrigins(
            scope,
            found.map(({ origin }) => origin),
          ),
  }
}

function nameOf(source: SliceSource, scope: Scope, listed: Listed): ItemName {
  const { store } = source.project
  const { origin: _, passages, ...described } = listed
  // A fact has more to it than its ids cover, and so has an exchange.
  const more =
    listed.kind === 'fact'
      ? contentOf(source, scope, listed)
      : listed.kind === 'session' && foldersTouched(source, scope, listed)
  return {
    key: keyOfItem(store, listed),
    digest: keyedId(store, 'digest', JSON.stringify([described, passages.map(([, id]) => id), more])),
  }
}

function contentOf(
  source: SliceSource,
  scope: Scope,
  listed: Listed,
): FileItem | CommitItem | SessionItem | Omit<FactItem, 'signature'> | undefined {
  const { ref, at, trees } = listed
  const passages = passagesBySeq(
    scope,
    listed.passages.map(([seq]) => seq),
  ).sort((a, b) => a.seq - b.seq)
  const [first] = passages
  // Another process may have hidden it since it was listed.
  if (!first) return undefined
  switch (listed.kind) {
    case 'file':
      return { kind: 'file', path: ref, blob: listed.version, at, trees, chunks: chunksOf(scope, passages) }
    case 'commit':
      return {
        kind: 'commit',
        sha: ref,
        at,
        trees,
        paths: first.paths,
        beyond: listed.onlyCompanions === null ? null : listed.onlyCompanions ? 'companions' : 'others',
        isShallow: listed.skipped !== null,
        author: first.author ?? '',
        texts: passages.map(({ text }) => text),
      }
    case 'session':
      return {
        kind: 'session',
        session: ref,
        host: listed.host ?? '',
        at,
        paths: listed.paths.map(([path, edited]) => ({ path, edited: edited === 1 })),
        folders: foldersTouched(source, scope, listed),
        turns: passages.map(({ id, at, author, text, part }) => ({
          id,
          at,
          author: author ?? '',
          text,
          part,
        })),
      }
    case 'fact':
      return factOf(scope, first)
  }
}

function chunksOf(scope: Scope, passages: readonly Passage[]): SliceChunk[] {
  const chunks = new Map<number | undefined, SliceChunk>()
  for (const passage of passages) {
    const { imports, chunk } = codeDetailsOf(scope, passage)
    const { text, name, subkind, container } = passage
    const lines = { line: passage.line ?? 1, endLine: passage.endLine ?? 1 }
    if (passage.kind === 'file') chunks.set(passage.seq, { text, ...lines, imports, symbols: [] })
    else chunks.get(chunk)?.symbols.push({ name: name ?? '', kind: subkind ?? '', container, ...lines })
  }
  return [...chunks.values()]
}

function factOf(scope: Scope, passage: Passage): Omit<FactItem, 'signature'> {
  const { id, text, subkind, name, key, paths, author, at } = passage
  const { approved, evidence } = detailsOf(scope, passage)
  const shown = shownEvidence([scope], evidence)
  const fact = {
    id,
    text,
    kind: subkind ?? 'fact',
    about: name,
    key,
    paths,
    author: author ?? '',
    at,
    approved,
  }
  return {
    kind: 'fact',
    fact: {
      ...fact,
      affirmedAt: Math.round(lastAffirmed(scope, passage)),
      corrects: correctionsOf(scope, passage),
    },
    evidence: evidence.filter(({ ref }) => shown.some((each) => each.ref === ref)),
  }
}

/** The innermost granted folder of each path stands for it, since the path itself may be private. */
function foldersTouched({ grants }: SliceSource, scope: Scope, exchange: Listed): string[] {
  const innermostFirst = grants
    .filter(({ sessions }) => sessions)
    .sort((a, b) => b.folder.replace(/^\.$/, '').length - a.folder.replace(/^\.$/, '').length)
  const folderOf = (path: string): string[] =>
    innermostFirst
      .filter((grant) => [grant, ...(grant.formerly ?? [])].some(({ folder }) => isWithin(path, folder)))
      .slice(0, 1)
      .map(({ folder }) => folder)
  return [...new Set(touchedBy(scope, exchange).flatMap(folderOf))].sort()
}
