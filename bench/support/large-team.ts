import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { keccak256, stringToHex } from 'viem'
import { privateKeyToAddress } from 'viem/accounts'
import { type Context, createContext } from '../../src/access/context'
import { point } from '../../src/actions/point'
import { share } from '../../src/actions/sharing/share'
import { createTeam } from '../../src/actions/teams/create-team'
import { inviteToTeam } from '../../src/actions/teams/invite-to-team'
import { joinTeam } from '../../src/actions/teams/join-team'
import { sync } from '../../src/actions/teams/sync'
import { MAX_INVITES } from '../../src/chain/teams/invite-calls'
import { listTeams, type Team, updateTeam } from '../../src/sharing/teams/team-records'
import { knosJson, type Place, startKnos } from '../../test/support/cli'
import { type Call, startFaultProxy } from '../../test/support/fault-proxy'
import { type HardhatNode, rpcCall, startHardhatNode } from '../../test/support/hardhat-node'
import { repoAt } from '../../test/support/repo'
import { cleanEnv } from '../../test/support/scratch'
import { TURNS_PER_SESSION, writeSession } from './made-up-session'

export type Person = Place & { name: string; home: string; context: Context }

export type Member = Person & { turns: number; team: Team }

/** Returns a question that some member's turn answers. */
export type Question = (round: number) => string

export type LargeTeam = {
  members: Member[]
  smallest: Member
  largest: Member
  /** Has every turn in one memory, and no team. */
  alone: Person
  /** The process of `knos serve`. */
  hub: number
  stop(): void
}

export type LargeTeamOptions = {
  /** Where it is built. What is there already is used again. */
  folder: string
  members: number
  turns: number
  turn: (number: number) => string
}

/** What it takes to make the same chain on a new node. */
type Kept = { calls: Call[]; height: number; port: number }

const TEAM = 'acme'
const FILE = 'src/index.js'
const SMALLEST = 100
const LARGEST_SHARE = 0.2

/** Returns a team whose members have shared their sessions with a running hub, all through the real actions. */
export async function largeTeam({
  folder,
  members: count,
  turns,
  turn,
}: LargeTeamOptions): Promise<LargeTeam> {
  const node = await startHardhatNode()
  const cwd = join(folder, 'shop')
  const personOn =
    (url: string) =>
    (name: string): Person => {
      const home = join(folder, name)
      mkdirSync(home, { recursive: true })
      const env = cleanEnv(home, {
        KNOS_NETWORK: 'base-sepolia',
        KNOS_RPC_URL: url,
        KNOS_PRIVATE_KEY: keyOf(name),
      })
      return { name, home, cwd, env, context: createContext({ cwd, machine: { env } }) }
    }
  const names = Array.from({ length: count }, (_, number) => `member-${number}`)
  const keptAt = join(folder, 'chain.json')
  if (existsSync(keptAt)) await replay(node, JSON.parse(readFileSync(keptAt, 'utf8')))
  else writeFileSync(keptAt, JSON.stringify(await found(node, cwd, names, personOn)))

  const person = personOn(node.url)
  const onThisNode = (each: Person): Person & { team: Team } => {
    const { machine } = each.context
    for (const team of listTeams(machine))
      updateTeam(machine, team, ({ network }) => ({ network: { ...network, rpcUrls: [node.url] } }))
    return { ...each, team: listTeams(machine)[0] as Team }
  }
  const hub = await startHub(onThisNode(person('hub')), JSON.parse(readFileSync(keptAt, 'utf8')).port)
  const sizes = sliceSizes(turns, count)
  const members = names.map((name, at) => ({ ...onThisNode(person(name)), turns: sizes[at] ?? 0 }))
  const alone = person('alone')

  const fill = async (
    each: Person,
    first: number,
    end: number,
    read: () => Promise<unknown>,
  ): Promise<void> => {
    const done = join(each.home, 'filled')
    if (existsSync(done)) return
    rmSync(join(each.home, '.claude'), { recursive: true, force: true })
    // A session that touches no file is in no share.
    for (let start = first; start < end; start += TURNS_PER_SESSION)
      writeSession({ ...each, file: FILE }, start, turn, Math.min(TURNS_PER_SESSION, end - start))
    await read()
    writeFileSync(done, '')
    console.error(`${each.name} has ${end - first} turns`)
  }
  const firstOf = (at: number): number => sizes.slice(0, at).reduce((sum, size) => sum + size, 0)
  const fillMembers = async (): Promise<void> => {
    for (const [at, member] of members.entries())
      await fill(member, firstOf(at), firstOf(at + 1), async () => {
        await point(member.context)
        const [failure] = (await sync(member.context)).failures
        if (failure) throw new Error(failure.message)
      })
  }
  await Promise.all([fill(alone, 0, turns, () => knosJson(alone, 'point')), fillMembers()])
  return {
    members,
    smallest: members[0] as Member,
    largest: members[1] as Member,
    alone,
    hub: hub.pid,
    stop(): void {
      for (const { context } of members) context.close()
      hub.stop()
      node.stop()
    },
  }
}

const keyOf = (name: string): `0x${string}` => keccak256(stringToHex(`knos benchmark ${name}`))

function sliceSizes(turns: number, members: number): number[] {
  const largest = Math.round(turns * LARGEST_SHARE)
  const [left, others] = [turns - largest - SMALLEST, members - 2]
  return [SMALLEST, largest, ...Array.from({ length: others }, (_, at) => Math.floor((left + at) / others))]
}

/** Makes the repo and the team, has everybody join and share, and returns what that did to the chain. */
async function found(
  node: HardhatNode,
  cwd: string,
  names: readonly string[],
  personOn: (url: string) => (name: string) => Person,
): Promise<Kept> {
  mkdirSync(cwd, { recursive: true })
  const repo = repoAt(cwd)
  repo.git('init', '-q', '-b', 'main')
  repo.commit('Start the project', { [FILE]: 'exports.open = true\n' })

  const recorder = await startFaultProxy(node.url)
  const person = personOn(recorder.url)
  const lead = person('hub')
  await rpcCall(recorder.url, 'hardhat_setBalance', privateKeyToAddress(keyOf('hub')), '0x8ac7230489e80000')
  await createTeam(lead.context, { name: TEAM, as: 'lead' })
  const hub = await startHub(lead, 0)
  for (let from = 0; from < names.length; from += MAX_INVITES) {
    const { invites } = await inviteToTeam(lead.context, { names: names.slice(from, from + MAX_INVITES) })
    for (const { name, code } of invites) {
      const { context } = person(name)
      await joinTeam(context, { code })
      await share(context, { folders: ['.'], reader: TEAM, sessions: true })
      context.close()
    }
  }
  await hub.stop()
  lead.context.close()
  recorder.stop()
  const changes = recorder.calls.filter(({ method }) => /^(eth_sendRaw|hardhat_set)/.test(method))
  return {
    calls: [...new Map(changes.map((call) => [JSON.stringify(call), call])).values()],
    height: Number(await node.rpc('eth_blockNumber')),
    port: hub.port,
  }
}

async function replay(node: HardhatNode, { calls, height }: Kept): Promise<void> {
  for (const { method, params } of calls) await node.rpc(method, ...params)
  while (Number(await node.rpc('eth_blockNumber')) < height) await node.rpc('evm_mine')
}

async function startHub(
  place: Place,
  port: number,
): Promise<{ pid: number; port: number; stop(): Promise<unknown> }> {
  const args = ['serve', '--port', String(port), '--rate', '100000', '--json']
  const { child, output, ended } = startKnos(place, args)
  process.on('exit', () => child.kill('SIGKILL'))
  await new Promise<void>((resolve, reject) => {
    child.stdout.on('data', () => output.stdout.endsWith('\n}\n') && resolve())
    void ended.then(({ stderr }) => reject(new Error(`The hub did not start: ${stderr}`)))
  })
  return {
    pid: child.pid as number,
    port: Number(new URL(JSON.parse(output.stdout).url).port),
    stop: () => {
      child.kill()
      return ended
    },
  }
}
