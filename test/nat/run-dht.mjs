// Runs a DHT of its own, with a node on each address that it is given, until its input ends.
import HyperDHT from 'hyperdht'

const [port, first, ...others] = process.argv.slice(2)
await HyperDHT.bootstrapper(Number(port), first, { host: first, bootstrap: [] }).fullyBootstrapped()
for (const host of others)
  await new HyperDHT({
    host,
    bootstrap: [`${first}:${port}`],
    ephemeral: false,
    firewalled: false,
  }).fullyBootstrapped()
console.log('ready')
process.stdin.on('end', () => process.exit()).resume()
