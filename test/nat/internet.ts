import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'

/** How a NAT picks the outside port: the same for every destination, as at home, or anew for each, as on many phones. */
export type Mapping = 'consistent' | 'random'

/** A range that is set aside for documentation. hyperdht wants five nodes to tell what kind of NAT it is behind. */
const OUTSIDE = '203.0.113'
const DHT_HOSTS = [1, 2, 3, 4, 5].map((last) => `${OUTSIDE}.${last}`)
const DHT_PORT = 49737

/**
 * Builds a small internet out of network namespaces: a bridge with a DHT on it, and no route out. The namespaces
 * have no names, and each lasts only while this process holds it, so even a kill leaves nothing behind.
 */
export async function startInternet() {
  const held: Namespace[] = []
  const add = async () => held[held.push(await newNamespace()) - 1]
  const core = await add()
  core.ip(
    'link add wan type bridge',
    'link set wan up',
    ...DHT_HOSTS.map((host) => `addr add ${host}/24 dev wan`),
  )
  const program = [process.execPath, join(__dirname, 'run-dht.mjs'), String(DHT_PORT), ...DHT_HOSTS]
  const dht = spawn('nsenter', [...core.enter, ...program], { stdio: ['pipe', 'pipe', 'inherit'] })
  await once(dht.stdout, 'data')

  /** Adds a machine behind a NAT of its own, which lets in only replies. */
  async function addMachine(mapping: Mapping) {
    const [router, machine] = [await add(), await add()]
    const n = held.length
    const [outside, inside] = [`${OUTSIDE}.${100 + n}`, `10.0.${n}.2`]
    core.ip(
      `link add port${n} type veth peer name wan netns ${router.pid}`,
      `link set port${n} master wan up`,
    )
    router.ip(
      `link add lan type veth peer name eth netns ${machine.pid}`,
      `addr add ${outside}/24 dev wan`,
      `addr add 10.0.${n}.1/24 dev lan`,
      'link set wan up',
      'link set lan up',
    )
    machine.ip(`addr add ${inside}/24 dev eth`, 'link set eth up', `route add default via 10.0.${n}.1`)
    router.run(['tee', '/proc/sys/net/ipv4/ip_forward'], '1')
    router.run(['nft', '-f', '-'], natRules(mapping))
    return { ...machine, outside, router }
  }

  const stop = () => {
    dht.stdin.end()
    for (const namespace of held) namespace.release()
  }
  return { bootstrap: `${DHT_HOSTS[0]}:${DHT_PORT}`, addMachine, stop }
}

function natRules(mapping: Mapping) {
  return `table ip nat {
    chain out { type nat hook postrouting priority srcnat; oifname "wan" masquerade ${mapping === 'random' ? 'fully-random' : ''}; }
    chain in { type filter hook input priority filter; iifname "wan" drop; }
    chain through { type filter hook forward priority filter; iifname "wan" ct state != established drop; }
  }\n`
}

type Namespace = Awaited<ReturnType<typeof newNamespace>>

async function newNamespace() {
  const holder = spawn('unshare', ['--net', 'sh', '-c', 'echo ready; exec cat'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  // Until it speaks, it may still be in this machine's own namespace.
  await new Promise((ready, failed) => {
    holder.stdout.once('data', ready)
    holder
      .once('error', failed)
      .once('exit', () => failed(new Error('Making a network namespace needs Linux, and root.')))
  })
  const enter = [`--net=/proc/${holder.pid}/ns/net`]
  const run = (command: string[], input = '') =>
    execFileSync('nsenter', [...enter, ...command], { input, encoding: 'utf8' })
  const ip = (...commands: string[]) => run(['ip', '-batch', '-'], `${commands.join('\n')}\n`)
  ip('link set lo up')
  return { pid: holder.pid, enter, run, ip, release: () => holder.stdin.end() }
}
