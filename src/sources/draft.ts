import { LIMITS } from '../limits'
import type { Project } from '../project/project'
import { isDocument, isLockfile } from '../repo/file-roles'
import { findCredentials, type Span } from '../secrets/find-credentials'
import type { Keyed } from '../store/access/former-keys'
import { formerKeys } from '../store/access/former-keys'
import { fileIdMaker } from '../store/memory/file-ids'
import { keyedId } from '../store/memory/ids'
import { indexable } from '../store/memory/passage'
import type { Store } from '../store/memory/store'
import type { ChunkDraft, FileDraft } from '../store/memory/write-files'
import type { Draft } from '../store/memory/write-passages'
import { hasPassage } from '../store/memory/write-passages'
import { decodeText } from '../text/decode'
import { withoutInviteCodes } from '../text/invite-frame'
import { impactsOf } from '../text/terms'
import { loadPurged, type Purged } from './purge-marks'
import { type Piece, splitFile, splitMessage } from './split-text'
import { readOutline } from './symbols/read-outline'

/** What turning text into passages needs. Make one for each read. */
export type Drafter = { store: Store; purged: Purged; formerKeys: readonly Keyed[] }

export type MessageToDraft = {
  kind: 'commit' | 'session'
  /** Names the message wherever it recurs: a sha, or a turn's key, which forks share. */
  key: string
  text: string
  at: number
  author: string
}

export type FileToDraft = { path: string; blob: string; at: number; content: Buffer }

const MINIFIED_NAME = /[.-]min\.(m?js|css)$|\.(m?js|css)\.map$/
const MINIFIED_LINE_LENGTH = 500

export function createDrafter(project: Project): Drafter {
  return { store: project.store, purged: loadPurged(project), formerKeys: formerKeys(project.access) }
}

/** Returns the passages of a commit message or session turn. */
export async function draftMessage(
  { store, purged, formerKeys }: Drafter,
  message: MessageToDraft,
): Promise<Draft[]> {
  const { kind, key } = message
  const whole = withoutInviteCodes(message.text)
  // Before splitting, or a key cut in two would be recognised in neither half.
  const credentials = await findCredentials(whole.slice(0, LIMITS.messageCharacters * 2))
  return splitMessage(whole).flatMap((piece) => {
    const text = whole.slice(piece.start, piece.end).trim().toWellFormed()
    if (purged.text(text)) return []
    const impacts = impactsOf(indexable({ ...message, ref: key, text }))
    // A turn that a merge brought keeps the id that it had.
    const id = formerKeys
      .map((former) => keyedId(former, kind, key, text))
      .find((old) => hasPassage(store, old))
    return [
      {
        id: id ?? keyedId(store, kind, key, text),
        text,
        impacts,
        credential: credentialIn(piece, credentials),
      },
    ]
  })
}

/** Returns why a file is not worth opening, judged by its name and size. */
export function reasonToSkip(path: string, bytes: number): string | undefined {
  if (isLockfile(path)) return 'lockfile'
  if (MINIFIED_NAME.test(path)) return 'minified'
  return bytes > LIMITS.fileBytes ? 'large' : undefined
}

/** Returns the chunks and symbols of one version of a file, or why it has none. */
export async function draftFile(
  { store, purged }: Drafter,
  { content, ...file }: FileToDraft,
): Promise<FileDraft> {
  const { path, at } = file
  const whole = decodeText(content)
  if (whole === undefined) return { ...file, skipped: 'binary', chunks: [] }
  const prose = isDocument(path)
  if (!prose && isMinified(whole)) return { ...file, skipped: 'minified', chunks: [] }

  const credentials = await findCredentials(whole)
  const { symbols = [], imports = [] } = (await readOutline(path, whole)) ?? {}
  const idOf = fileIdMaker(store, path)
  const chunks = splitFile(whole, { prose, omit: purged.linesOf(path) }).flatMap((piece): ChunkDraft[] => {
    const text = whole.slice(piece.start, piece.end)
    if (purged.text(text)) return []
    const isInside = ({ line }: { line: number }): boolean => line >= piece.line && line <= piece.endLine
    const chunk = {
      id: idOf({ kind: 'file', text }),
      text,
      line: piece.line,
      endLine: piece.endLine,
      credential: credentialIn(piece, credentials),
      impacts: impactsOf(indexable({ kind: 'file', ref: path, at, text })),
      imports: imports.filter(isInside).map(({ specifier }) => specifier),
      symbols: symbols.filter(isInside).map((symbol) => ({
        ...symbol,
        id: idOf({ ...symbol, kind: 'symbol' }),
        impacts: impactsOf(indexable({ ...symbol, kind: 'symbol', ref: path, at, text })),
      })),
    }
    return [chunk]
  })
  return { ...file, chunks }
}

/** Returns the rule that found a credential in a piece of a text, if one did. */
export function credentialIn(
  piece: Pick<Piece, 'start' | 'end'>,
  credentials: readonly Span[],
): string | undefined {
  return credentials.find(({ start, end }) => start < piece.end && end > piece.start)?.rule
}

/** A bundle is nearly all in very long lines; one long line in an ordinary file is not enough. */
function isMinified(text: string): boolean {
  const lines = text.split('\n')
  return (
    text.length > 5000 &&
    text.length / lines.length > MINIFIED_LINE_LENGTH &&
    lines.filter((line) => line.length < 200).length < 20
  )
}
