import { createContext } from '../../src/access/context'
import { createTeam } from '../../src/actions/teams/create-team'
import { type InviteToTeamParameters, inviteToTeam } from '../../src/actions/teams/invite-to-team'
import { joinTeam } from '../../src/actions/teams/join-team'
import { teamRoster } from '../../src/actions/teams/team-roster'
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy'
import { type HardhatNode, startHardhatNode } from '../support/hardhat-node'
import { scratchDir, scratchMachine } from '../support/scratch'

/** Somebody with a home of their own, and no repo or wallet. */
export function personWith(env: Record<string, string>) {
  const machine = scratchMachine(env)
  const cwd = scratchDir('elsewhere')
  const notices: string[] = []
  const context = createContext({ cwd, machine, onNotice: (notice) => notices.push(notice) })
  return { machine, context, notices, place: { cwd, env: machine.env } }
}

export type Someone = ReturnType<typeof personWith>

/** Returns one code. */
export async function codeFor(
  { context }: Pick<Someone, 'context'>,
  name: string,
  terms: Partial<InviteToTeamParameters> = {},
) {
  return (await inviteToTeam(context, { names: [name], ...terms })).invites[0]
}

/** Returns "name role" for each member. */
export async function rosterOf({ context }: Pick<Someone, 'context'>) {
  return (await teamRoster(context)).members.map(({ name, role }) => `${name} ${role}`).sort()
}

/** Gives the suite that calls it a Hardhat node behind a fault proxy, and people who use that. */
export function useNode(startNode = startHardhatNode) {
  const world = {
    node: undefined as unknown as HardhatNode,
    proxy: undefined as unknown as FaultProxy,
    env: () => ({ KNOS_NETWORK: 'base-sepolia', KNOS_RPC_URL: world.proxy.url, KNOS_CHAIN_TIMEOUT: '24' }),
    person: (extra: Record<string, string> = {}) => personWith({ ...world.env(), ...extra }),
    balance: async (address: string) => BigInt(await world.node.rpc('eth_getBalance', address, 'latest')),
    sends: () => world.proxy.calls.filter(({ method }) => method === 'eth_sendRawTransaction'),
    async funded() {
      const { key, address } = await world.node.fundedWallet()
      return { ...world.person({ KNOS_PRIVATE_KEY: key }), key, address }
    },
    async lead(name = 'acme') {
      const lead = await world.funded()
      return { ...lead, team: await createTeam(lead.context, { name, as: 'lead' }) }
    },
    async member(lead: Pick<Someone, 'context'>, name: string, terms: Partial<InviteToTeamParameters> = {}) {
      const person = world.person()
      const { code } = await codeFor(lead, name, terms)
      return { ...person, code, joined: await joinTeam(person.context, { code }) }
    },
  }
  before(async () => {
    world.node = await startNode()
    world.proxy = await startFaultProxy(world.node.url)
  })
  afterEach(async () => {
    world.proxy.fault = undefined
    await world.node.rpc('evm_setAutomine', true)
  })
  after(() => {
    world.proxy.stop()
    world.node.stop()
  })
  return world
}
