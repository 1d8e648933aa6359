import { findCredentials } from '../secrets/find-credentials'
import type { NewFact, Stance } from '../store/memory/facts'
import { keyedId } from '../store/memory/ids'
import { indexable } from '../store/memory/passage'
import type { SavedFact } from '../store/memory/snapshot'
import type { Store } from '../store/memory/store'
import { withoutInviteCodes } from '../text/invite-frame'
import { impactsOf } from '../text/terms'
import { stemsOf } from '../text/words'
import type { FactKind } from './kinds'
import { gistOf } from './sentences/gist'
import { readStatements, type Statement } from './sentences/statement'
import { tokenize } from './sentences/tokens'
import { topicsOf } from './sentences/topics'

export type FactToDraft = {
  text: string
  kind: FactKind
  about?: string | undefined
  key?: string | undefined
  /** All that it rests on, its evidence's paths included. */
  paths: readonly string[]
  at: number
}

export type FactDraft = NewFact & {
  statements: Statement[]
  /** The topic that it shares with other writings of the same fact. */
  gist: string
}

/** Returns a fact made ready to write, so that the lock is held briefly. */
export async function draftFact(store: Pick<Store, 'key'>, fact: FactToDraft): Promise<FactDraft> {
  const { at } = fact
  const text = withoutInviteCodes(fact.text)
  const [about, key] = [fact.about, fact.key].map((name) => name && withoutInviteCodes(name))
  const paths = [...new Set(fact.paths)].sort()
  // All that can make a fact private is in its id, so a visible fact never shares one with a hidden fact.
  const id = keyedId(store, 'fact', text, about ?? '', key ?? '', ...paths)
  const statements = readStatements(text)
  const gist = gistTopic(store, text)
  return {
    ...fact,
    text,
    about,
    key,
    id,
    paths,
    credential: (await findCredentials([text, about, key].join('\n')))[0]?.rule,
    impacts: impactsOf(indexable({ kind: 'fact', ref: id, at, text, name: about, key })),
    statements,
    gist,
    topics: [gist, ...topicsOf(statements)],
    stances: stancesOf(text, statements),
  }
}

/** Returns the topic under which every writing of a fact is filed. */
export function gistTopic(store: Pick<Store, 'key'>, text: string): string {
  return `=${keyedId(store, 'gist', gistOf(text))}`
}

/** Returns a fact that was saved from a memory, made ready to write. */
export function draftSaved(store: Store, { text, at, paths, row }: SavedFact): Promise<FactDraft> {
  const names = { kind: row.kind as FactKind, about: row.about ?? undefined, key: row.key ?? undefined }
  return draftFact(store, { text, at, paths, ...names })
}

/** Worked out now, in the terms of the search index, so that a question need not read sentences. */
function stancesOf(text: string, statements: readonly Statement[]): Stance[] {
  const tokens = statements.length > 0 ? tokenize(text) : []
  const terms = (stems: readonly string[]): string[] => [
    ...new Set(
      stemsOf(
        tokens
          .flatMap((token) =>
            stems.includes(token.stem) ? token.text.replace(/^[\d.]+(?=[a-z])/, '$& ') : [],
          )
          .join(' '),
      ),
    ),
  ]
  return statements
    .flatMap(({ subject, verb, value, dropped, isSetting, isChange, isNegated }) => {
      const stated = value.map(({ stem }) => stem)
      if (isNegated) return isChange ? [{ about: terms([...subject, ...stated]), value: [] }] : []
      const isDefinite = isSetting || isChange
      const abouts = [
        dropped,
        isDefinite ? subject : verb && verb !== 'be' && subject.length > 0 ? [...subject, verb] : [],
      ]
      return abouts.map((about) => ({ about: terms(about), value: terms(stated) }))
    })
    .filter(({ about }) => about.length > 0)
}
