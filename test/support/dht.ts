import createTestnet from 'hyperdht/testnet'

/** Runs a DHT on loopback for the tests of this `describe`. Once they start, the result is the environment that names it. */
export function useLoopbackDht() {
  const env: Record<string, string> = {}
  let testnet: Awaited<ReturnType<typeof createTestnet>>
  before(async () => {
    // With no nodes to start from, the first makes a DHT of its own.
    testnet = await createTestnet(4, { bootstrap: [] })
    env.KNOS_DHT_BOOTSTRAP = testnet.bootstrap.map(({ host, port }) => `${host}:${port}`).join(',')
  })
  after(() => testnet.destroy())
  return env
}
