import { gate, PASSAGES } from './gate'
import type { Passage } from './passage'
import { PUBLIC } from './privacy'
import type { Scope } from './scope'
import { sql } from './sql'

export type HiddenPassage = Pick<Passage, 'id' | 'kind' | 'ref' | 'line'> & {
  /** Whether its own text is the cause, which the owner can clear as a false alarm. */
  flagged: boolean
  credential: string | null
  privatePath: string | null
}

/** Returns the private passages in a scope, and why each is private. Only the owner's scope has any. */
export function hiddenPassages(scope: Scope): HiddenPassage[] {
  const { where, values } = gate(scope)
  return sql(scope)
    .all<Omit<HiddenPassage, 'flagged'> & { flagged: number }>(
      `SELECT p.id, p.kind, o.ref, c.line, p.flagged, p.credential, (
         SELECT min(t.path) FROM origin_paths op JOIN paths t ON t.id = op.path
         WHERE op.origin = o.id AND t.privacy > ${PUBLIC}) AS privatePath
       FROM ${PASSAGES} LEFT JOIN chunks c ON c.passage = p.seq
       WHERE p.private AND p.kind <> 'symbol' AND ${where} ORDER BY p.kind, iif(p.kind = 'file', o.ref, -p.at), p.seq`,
      values,
    )
    .map((row) => ({ ...row, flagged: row.flagged === 1 }))
}

/** Returns the rule that found a credential in a passage, if one did. */
export function credentialOf(scope: Scope, { seq }: Passage): string | undefined {
  return sql(scope).value<string | null>('SELECT credential FROM passages WHERE seq = ?', seq) ?? undefined
}
