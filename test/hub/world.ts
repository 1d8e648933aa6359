import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '../../src/access/context'
import type { RememberParameters } from '../../src/actions/remember'
import { remember } from '../../src/actions/remember'
import type { ShareParameters } from '../../src/actions/sharing/share'
import { share } from '../../src/actions/sharing/share'
import type { InviteToTeamParameters } from '../../src/actions/teams/invite-to-team'
import { sendChanges } from '../../src/actions/teams/send-changes'
import type { Machine } from '../../src/machine'
import { knosHome } from '../../src/machine'
import type { ServeOptions, Serving } from '../../src/server/serve'
import { serve } from '../../src/server/serve'
import { idInTeam } from '../../src/sharing/teams/team-ids'
import { type HardhatNode, startHardhatNode } from '../support/hardhat-node'
import { asAgent } from '../support/project'
import type { Files, ScratchRepo } from '../support/repo'
import { repoAt, scratchRepo } from '../support/repo'
import { scratchDir } from '../support/scratch'
import type { Someone } from '../teams/people'
import { useNode } from '../teams/people'

export const SHOP = {
  'README.md': 'The shop sells walnuts.\n',
  'lib/response.js': 'exports.send = function send(body) {\n  return body\n}\n',
  'lib/request.js': 'exports.header = function header(name) {\n  return name\n}\n',
  'docs/guide.md': 'The ledger is closed monthly.\n',
  'test/send.test.js': 'it("sends a body", () => {})\n',
}

/** Somebody in a clone of their own, as the person and as their agent. */
export function inClone(person: Someone, origin: ScratchRepo) {
  const root = join(scratchDir('clone'), 'shop')
  origin.git('clone', '-q', origin.root, root)
  const owner = { ...person.context, cwd: root }
  return {
    ...person,
    repo: repoAt(root),
    owner,
    agent: asAgent(owner, 'codex'),
    place: { cwd: root, env: person.machine.env },
  }
}

let sharedNode: Promise<HardhatNode> | undefined

/** One node serves every suite of a run, so the contracts are deployed once. */
function startSharedNode() {
  sharedNode ??= startHardhatNode().then((node) => {
    process.on('exit', node.stop)
    return { ...node, stop: () => {} }
  })
  return sharedNode
}

/**
 * Gives the suite a Hardhat node, and a way to make a team on it: a lead whose machine is the hub, with the shop
 * repo. Every server is closed after the suite.
 */
export function useTeams() {
  const node = useNode(startSharedNode)
  const servers: Serving[] = []
  after(() => Promise.all(servers.map((server) => server.close())))
  const startHub = async (context: Context, options: ServeOptions = {}) => {
    const server = await serve(context, { port: 0, rate: 100_000, ...options })
    servers.push(server)
    return server
  }

  async function team(files: Files = SHOP, hubOptions: ServeOptions = {}) {
    const origin = scratchRepo(files)
    const founder = await node.lead()
    const lead = { ...founder, ...inClone(founder, origin) }
    const hub = await startHub(lead.context, hubOptions)
    const member = async (name: string, terms: Partial<InviteToTeamParameters> = {}) => {
      const person = await node.member({ context: lead.owner }, name, terms)
      return { ...person, ...inClone(person, origin), address: person.joined.member as `0x${string}` }
    }
    /** A writer who has shared these folders. */
    const sharer = async (name: string, folders = ['.'], terms: Partial<ShareParameters> = {}) => {
      const person = await member(name)
      await share(person.owner, { folders, reader: 'acme', ...terms })
      return person
    }
    return { origin, lead, hub, member, sharer }
  }
  return Object.assign(node, { team, startHub })
}

export type Team = Awaited<ReturnType<ReturnType<typeof useTeams>['team']>>
export type Member = Awaited<ReturnType<Team['member']>>

/** Writes a fact and sends it, as a command or a server would. Returns its id here and in the team. */
export async function tell(
  who: Member,
  fact: string,
  more: Partial<RememberParameters> = {},
  as = who.agent,
) {
  const written = await remember(as, { fact, ...more })
  await sendChanges(as)
  return { ...written, inTeam: idInTeam(who.address, written.id) }
}

/** Returns what `look` gives once that is truthy. Only the test's own timeout ends the wait. */
export async function eventually<Found>(look: () => Found | Promise<Found>) {
  for (;;) {
    const found = await look()
    if (found) return found
    await sleep(250)
  }
}

/** Those of some texts that are in any byte of any file of a machine's knos. */
export function textsOn(machine: Machine, texts: readonly string[]) {
  const search = ['-rahoF', ...texts.flatMap((text) => ['-e', text]), knosHome(machine)]
  const found = spawnSync('grep', search, { encoding: 'utf8', maxBuffer: Infinity }).stdout
  return texts.filter((text) => found.includes(text))
}

/** The files under a hub's folder that hold some text, in any byte. */
export function hubFilesHolding(machine: Machine, text: string) {
  const folder = join(knosHome(machine), 'hub')
  // Read by another process: closing a database's file here would drop this process's locks on it.
  return spawnSync('grep', ['-rliF', text, folder], { encoding: 'utf8' }).stdout.split('\n').filter(Boolean)
}
