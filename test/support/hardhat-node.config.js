// A bare node that stands in for Base Sepolia. It loads no plugins, so it starts quickly.
module.exports = {
  networks: { hardhat: { chainId: 84532, allowBlocksWithSameTimestamp: true, loggingEnabled: false } },
}

// The test that started this node holds its stdin, so the node cannot outlive it.
process.stdin.on('end', () => process.exit()).resume()
