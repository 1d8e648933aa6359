import { teamRules } from '../access/rules'
import { findDocument } from '../sharing/teams/documents'
import type { Hub, HubRules } from './hub'

type Hex = `0x${string}`

/** Notes which private rules the chain had at a block, and returns the latest: undefined while the hub lacks their text. */
export function noteRules(hub: Hub, hash: Hex | null, block: number): HubRules | undefined {
  const before = hub.rules
  // A node that is behind must not bring back rules that the hub has seen replaced.
  const known = before && (before.hash === hash || before.block > block) ? before : { block, hash }
  hub.rules = {
    hash: known.hash,
    block: Math.max(known.block, block),
    compiled: (known === before && before.compiled) || compile(hub, known.hash),
  }
  return hub.rules.compiled
}

function compile({ machine, team }: Hub, hash: Hex | null): HubRules | undefined {
  const text = hash ? findDocument(machine, team, hash)?.text : ''
  if (text === undefined) return undefined
  const rules = teamRules(text)
  // On a hub, a path outside the repo is only a stand-in.
  return { hash, rules: rules && { ...rules, hides: (path) => !path.startsWith('/') && rules.hides(path) } }
}
