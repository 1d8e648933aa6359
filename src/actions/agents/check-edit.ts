import { dirname } from 'node:path'
import { agentName, PRESENCE_LIFE } from '../../claims/edits'
import { type HookedAgent, hookStanding } from '../../claims/recognise'
import { heldBy, renew, standDown, toHeld } from '../../claims/standing'
import { teamClaims } from '../../claims/team-claims'
import { holdsPath } from '../../claims/work'
import { nearestExisting } from '../../hosts/disk'
import type { Machine } from '../../machine'
import { openForHook } from '../../project/open-for-hook'
import type { Checkout } from '../../project/project'
import type { Held } from '../../reply'
import { locateRepo, type Repo } from '../../repo/find-repo'
import { relativeToRoots, throughLinks } from '../../repo/paths'
import type { Claim } from '../../store/memory/claims'
import { liveClaims } from '../../store/memory/claims'
import { recordEdits } from '../../store/memory/presence'

export type CheckEditParameters = {
  agent: HookedAgent
  /** Absolute paths, which may be in different repos, or in none. */
  paths: readonly string[]
}

/** Returns why an agent may not edit these files, or undefined if it may; an edit that may go on is noted. */
export function checkEdit(machine: Machine, { agent, paths }: CheckEditParameters): string | undefined {
  const byRoot = new Map<string, { repo: Repo; inside: string[] }>()
  for (const path of paths.map(throughLinks)) {
    // A new file may be in a new folder.
    const repo = locateRepo(machine, nearestExisting(dirname(path)))
    const inside = repo && relativeToRoots([repo.root], path)
    if (repo && inside)
      byRoot.set(repo.root, { repo, inside: [...(byRoot.get(repo.root)?.inside ?? []), inside] })
  }
  for (const { repo, inside } of byRoot.values()) {
    const foreign = teamClaims(machine, repo).filter((claim) => inside.some((path) => holdsPath(claim, path)))
    const { binding } = hookStanding(machine, agent, foreign)
    // A clone with no memory yet is bound by its team's claims all the same.
    const reason =
      openForHook(machine, repo, (checkout) => checkInRepo(checkout, agent, inside, binding)) ??
      denial(inside, binding, toHeld)
    if (reason) return reason
  }
  return undefined
}

function checkInRepo(
  checkout: Checkout,
  agent: HookedAgent,
  paths: readonly string[],
  foreign: readonly Claim[],
): string | undefined {
  const { machine, store } = checkout
  const at = machine.now()
  const editor = { host: agent.host.id, conversation: agent.conversation }
  const claims = liveClaims(store, at).filter((claim) => paths.some((path) => holdsPath(claim, path)))
  const standing = hookStanding(machine, agent, claims)
  const binding = [...standing.binding, ...foreign]

  tryToWrite(checkout, () => {
    standDown(checkout, { id: editor.conversation, name: agentName(editor) }, binding)
    if (binding.length > 0) return
    renew(checkout, standing.own)
    const edits = paths.map((path) => ({ ...editor, path, at }))
    recordEdits(store, edits, at - PRESENCE_LIFE)
  })
  return denial(paths, binding, (claim) => heldBy(checkout, claim))
}

function denial(
  paths: readonly string[],
  binding: readonly Claim[],
  describe: (claim: Claim) => Held,
): string | undefined {
  if (binding.length === 0) return undefined
  const held = paths.filter((path) => binding.some((claim) => holdsPath(claim, path)))
  const holders = binding.map(describe)
  return [
    `${held.join(', ')} ${held.length === 1 ? 'is' : 'are'} held`,
    `${holders.map(({ by, topic, until }) => `by ${by} for "${topic}" until ${until}`).join(', and ')}.`,
    'Work on something else. If this cannot wait, call the knos `claim` tool with your topic,',
    `\`paths\`: ${JSON.stringify(held)} and \`override\`: your reason, then edit again.`,
  ].join(' ')
}

/** The verdict stands even when a long write elsewhere keeps the record of it from being made. */
function tryToWrite({ store }: Checkout, work: () => void): void {
  try {
    store.write(work)
  } catch {
    // Presence and stand-downs are news; nothing depends on them.
  }
}
