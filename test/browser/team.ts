import { join } from 'node:path'
import { claim } from '../../src/actions/claim'
import type { RememberParameters } from '../../src/actions/remember'
import { share } from '../../src/actions/sharing/share'
import { createTeam } from '../../src/actions/teams/create-team'
import type { InviteToTeamParameters } from '../../src/actions/teams/invite-to-team'
import { joinTeam } from '../../src/actions/teams/join-team'
import { sync } from '../../src/actions/teams/sync'
import { serve } from '../../src/server/serve'
import { inClone, SHOP, tell } from '../hub/world'
import { type Files, scratchRepo } from '../support/repo'
import { scratchDir } from '../support/scratch'
import { codeFor, personWith } from '../teams/people'

/**
 * Makes the team "acme", in which two people share the whole of one repo. `lead` is its admin and runs its hub:
 * open the viewer at `lead.place`. `ann` is a writer. Make one for a whole file, and `stop` it afterwards.
 * They share one embedded chain, unless `env` names a node, where `leadEnv` must give a funded key.
 */
export async function startTeam(
  files: Files = SHOP,
  env: Record<string, string> = { KNOS_LOCAL_CHAIN: join(scratchDir('chain'), 'chain.db') },
  leadEnv: Record<string, string> = {},
) {
  const origin = scratchRepo(files)
  const lead = inClone(personWith({ ...env, ...leadEnv }), origin)
  await createTeam(lead.owner, { name: 'acme', as: 'lead' })
  const hub = await serve(lead.context, { port: 0, rate: 100_000 })

  /** Admits somebody with a clone of their own, who has shared nothing yet. */
  async function member(name: string, terms: Partial<InviteToTeamParameters> = {}) {
    const person = inClone(personWith(env), origin)
    const { code } = await codeFor({ context: lead.owner }, name, terms)
    const joined = await joinTeam(person.owner, { code })
    const who = { ...person, code, joined, address: joined.member as `0x${string}` }
    return {
      ...who,
      /** Their agent "codex" writes a fact and sends it. `inTeam` is its id for the others. */
      remember: (fact: string, more: Partial<RememberParameters> = {}) => tell(who, fact, more),
      /** Corrects a teammate's fact, which must have reached the hub. `id` is its id in the team. */
      correct: (id: string, fact: string) => tell(who, fact, { supersedes: id }),
      /** Their agent claims work. The lead's cache has it on return. */
      async claim(topic: string, paths: string[]) {
        const claimed = await claim(who.agent, { topic, paths })
        await sync(lead.owner)
        return claimed
      },
    }
  }

  const ann = await member('ann')
  for (const { owner } of [lead, ann]) await share(owner, { folders: ['.'], reader: 'acme' })
  await sync(lead.owner)
  return {
    origin,
    /** `remember` is as a member's. */
    lead: {
      ...lead,
      remember: (fact: string, more: Partial<RememberParameters> = {}) =>
        tell({ ...ann, ...lead, address: hub.owner as `0x${string}` }, fact, more),
    },
    ann,
    member,
    stop: hub.close,
  }
}

export type BrowserTeam = Awaited<ReturnType<typeof startTeam>>
