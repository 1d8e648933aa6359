import type { IgnitionModuleBuilder, NamedArtifactContractAtFuture } from '@nomicfoundation/ignition-core'
import { artifacts } from 'hardhat'
import { concat, getContractAddress, type Hex } from 'viem'
import { DEPLOYER, SALT } from '../src/chain/create2'

/** Deploys through the CREATE2 deployer, to the address that `knos network deploy` reaches. `probe` is any of its constants. */
export function deployAtFixedAddress<Name extends string>(
  m: IgnitionModuleBuilder,
  name: Name,
  probe: string,
): NamedArtifactContractAtFuture<Name> {
  const bytecode = artifacts.readArtifactSync(name).bytecode as Hex
  const address = getContractAddress({ opcode: 'CREATE2', from: DEPLOYER, salt: SALT, bytecode })
  const deployment = m.send('Create2', DEPLOYER, 0n, concat([SALT, bytecode]))
  const contract = m.contractAt(name, address, { after: [deployment] })
  // A call to a missing deployer succeeds and deploys nothing. This read fails in that case.
  m.staticCall(contract, probe)
  return contract
}
