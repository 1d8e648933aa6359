import '@nomicfoundation/hardhat-toolbox'
import {
  TASK_COMPILE_SOLIDITY_GET_SOLC_BUILD,
  TASK_NODE_SERVER_READY,
} from 'hardhat/builtin-tasks/task-names'
import { type HardhatUserConfig, subtask } from 'hardhat/config'
import type { SolcBuild } from 'hardhat/types'
import { DEPLOYER, DEPLOYER_CODE } from './src/chain/create2'

const SOLC = '0.8.30'
const { KNOS_PRIVATE_KEY, KNOS_RPC_URL } = process.env
const accounts = KNOS_PRIVATE_KEY ? [KNOS_PRIVATE_KEY] : []

// The compiler comes from npm, pinned by the lockfile, so that nothing is downloaded.
subtask(TASK_COMPILE_SOLIDITY_GET_SOLC_BUILD).setAction(
  async (): Promise<SolcBuild> => ({
    compilerPath: require.resolve('solc/soljson.js'),
    isSolcJs: true,
    version: SOLC,
    longVersion: `${SOLC}+commit.73712a01`,
  }),
)

// Public chains have the CREATE2 deployer that the Ignition module calls; `hardhat node` does not.
subtask(TASK_NODE_SERVER_READY).setAction(async (args, _hre, runSuper) => {
  await args.provider.send('hardhat_setCode', [DEPLOYER, DEPLOYER_CODE])
  await runSuper(args)
})

const config: HardhatUserConfig = {
  // Any change here changes the bytecode, and so the address, which strands existing grants.
  solidity: {
    version: SOLC,
    settings: {
      evmVersion: 'cancun',
      optimizer: { enabled: true, runs: 200 },
      metadata: { bytecodeHash: 'none' },
    },
  },
  networks: {
    'base-sepolia': { chainId: 84532, url: KNOS_RPC_URL ?? 'https://sepolia.base.org', accounts },
    base: { chainId: 8453, url: KNOS_RPC_URL ?? 'https://mainnet.base.org', accounts },
  },
  paths: { tests: 'test/contracts' },
  gasReporter: { enabled: false, offline: true },
  typechain: { dontOverrideCompile: true },
}

export default config
