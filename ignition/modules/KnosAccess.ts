import { buildModule } from '@nomicfoundation/hardhat-ignition/modules'
import { artifacts } from 'hardhat'
import { concat, getContractAddress, type Hex } from 'viem'
import { DEPLOYER, SALT } from '../../src/chain/create2'

/** Deploys through the CREATE2 deployer, to the address that `knos network deploy` reaches. */
export default buildModule('KnosAccess', (m) => {
  const bytecode = artifacts.readArtifactSync('KnosAccess').bytecode as Hex
  const address = getContractAddress({ opcode: 'CREATE2', from: DEPLOYER, salt: SALT, bytecode })

  const deployment = m.send('Create2', DEPLOYER, 0n, concat([SALT, bytecode]))
  const access = m.contractAt('KnosAccess', address, { after: [deployment] })
  // A call to a missing deployer succeeds and deploys nothing. This read fails in that case.
  m.staticCall(access, 'NEVER')
  return { access }
})
