import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { EVERYTHING, inheritRules } from '../../access/inherit-rules'
import { ownerScope } from '../../access/scopes'
import { currentRules } from '../../access/sorting'
import type { SourceKind } from '../../reply'
import { checkoutToRead, refresh } from '../../sources/refresh'
import { readRules } from '../../store/access/rules'
import { type HiddenPassage, hiddenPassages } from '../../store/memory/hidden'

export type Hidden = {
  id: string
  kind: SourceKind
  ref: string
  reason: string
  /** Whether `allowPrivate` can clear it: its text is the cause, not a path. */
  clearable: boolean
}

/** Returns each passage that agents cannot see and why, without its text. */
export async function listHidden(context: Context): Promise<{ hidden: Hidden[] }> {
  requireOwner(context, 'list what is private')
  const checkout = await checkoutToRead(context)
  await refresh(context, checkout)
  const passages = hiddenPassages(ownerScope(checkout))
  const { ruleFor } = currentRules(checkout)
  const holder = readRules(checkout.access).outer.find((rules) => inheritRules(rules).includes(EVERYTHING))
  const reasonFor = ({ privatePath, credential, flagged }: HiddenPassage): string => {
    if (holder) return `this repo is marked private in ${holder.root}`
    if (privatePath) return `${privatePath} matches the rule ${ruleFor(privatePath)}`
    if (credential && flagged) return `holds a credential (${credential})`
    return flagged ? 'names a path marked private' : 'its session had touched a path marked private'
  }
  const hidden = passages.map((passage) => {
    const { id, kind, ref, line, flagged, privatePath } = passage
    return {
      id,
      kind,
      ref: line ? `${ref}:${line}` : ref,
      reason: reasonFor(passage),
      clearable: flagged && !privatePath && !holder,
    }
  })
  return { hidden }
}
