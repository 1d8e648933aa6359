import type { Fact } from '../../facts/record'
import { evidenceLine, factWarnings, servedNote } from '../../text/fact-notes'
import type { Style } from '../terminal'
import { indent, lines, wrap } from './layout'

/** Returns a fact as a line of text, with its id and particulars under it. */
export function renderFact(fact: Fact, { dim, yellow, columns }: Style): string {
  const { id, text, kind, key, author, at, status, supersededBy, approved, personal } = fact
  const particulars = [
    id,
    `${kind} by ${author} ${at.slice(0, 10)}`,
    fact.repo && `in ${fact.repo}`,
    key && `key ${key}`,
    fact.workspace ? `all of ${fact.workspace}` : personal && 'personal',
    fact.private ? 'private' : !(approved || personal || fact.workspace) && 'not approved',
    status !== 'current' && (supersededBy ? `superseded by ${supersededBy}` : status),
  ]
  const notes = [particulars.filter(Boolean).join('  '), ...evidenceLine(fact)].map(dim)
  const served = fact.stillServedTo ? [servedNote(id, fact.stillServedTo)] : []
  const warnings = [...factWarnings(fact), ...served].map(yellow)
  return `${wrap(text, columns - 2)}\n${indent(lines(...notes, ...warnings))}`
}

export function renderFacts(facts: readonly Fact[], style: Style): string {
  return facts.map((fact) => renderFact(fact, style)).join('\n')
}
