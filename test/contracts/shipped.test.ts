import { readFileSync } from 'node:fs'
import { reset } from '@nomicfoundation/hardhat-toolbox/network-helpers'
import { expect } from 'chai'
import hre from 'hardhat'
import { ownInput } from '../../scripts/own-input'
import { abi, address, bytecode } from '../../src/chain/artifacts/knos-access'
import * as knosTeam from '../../src/chain/artifacts/knos-team'
import * as knosTeams from '../../src/chain/artifacts/knos-teams'
import source from '../../src/chain/artifacts/source.json'
import * as testToken from '../../src/chain/artifacts/test-token'
import { DEPLOYER, DEPLOYER_CODE } from '../../src/chain/create2'
import { TEAM_SOURCES } from '../../src/chain/sources'
import { compile } from './compile'

/** Other suites put code at these addresses. */
async function freshChain() {
  await reset()
  await hre.network.provider.send('hardhat_setCode', [DEPLOYER, DEPLOYER_CODE])
}

describe('the shipped contract', () => {
  before(compile)

  it('has the ABI and bytecode of the Solidity (if not, run `npm run artifacts`)', async () => {
    const compiled = await hre.artifacts.readArtifact('KnosAccess')
    expect(abi).to.deep.equal(compiled.abi)
    expect(bytecode).to.equal(compiled.bytecode)
  })

  it('has the test token as its Solidity compiles (if not, run `npm run artifacts`)', async () => {
    const compiled = await hre.artifacts.readArtifact('KnosTestToken')
    expect(testToken.abi).to.deep.equal(compiled.abi)
    expect(testToken.bytecode).to.equal(compiled.bytecode)
  })

  it('carries the source and settings that an explorer needs to rebuild it', async () => {
    const build = await hre.artifacts.getBuildInfo(source.contract)
    expect(source.input).to.deep.equal(ownInput(build, source.contract))
    expect(source.compiler).to.equal(build.solcLongVersion)
    expect(source.input.sources['contracts/KnosAccess.sol'].content).to.equal(
      readFileSync('contracts/KnosAccess.sol', 'utf8'),
    )
  })

  it('keeps the address at which every existing grant lives', () => {
    expect(address).to.equal('0x01459b6672704B7a4731dfdB3c6df9Ea06a19d33')
  })

  it('is deployed to that address by the Ignition module', async () => {
    await freshChain()
    // Loaded here because the module reads the compiled artifact as it loads.
    const { default: module } = require('../../ignition/modules/KnosAccess')
    const { access } = await hre.ignition.deploy(module)
    expect(await access.getAddress()).to.equal(address)
    expect(await access.NEVER()).to.equal(2n ** 64n - 1n)
  })
})

describe('the shipped team contracts', () => {
  before(compile)

  it('have the ABI, bytecode and source of the Solidity (if not, run `npm run artifacts`)', async () => {
    const compiled = await hre.artifacts.readArtifact('KnosTeams')
    expect([knosTeams.abi, knosTeams.bytecode]).to.deep.equal([compiled.abi, compiled.bytecode])
    expect(knosTeam.abi).to.deep.equal((await hre.artifacts.readArtifact('KnosTeam')).abi)
    const [{ contract, input }] = TEAM_SOURCES
    expect(input).to.deep.equal(ownInput(await hre.artifacts.getBuildInfo(contract), contract))
  })

  it('keep their address', () => {
    expect(knosTeams.address).to.equal('0x8309Ee9Ba81641ca5ECC041f71945881a2C118cD')
  })

  it('are deployed by the Ignition module to the addresses whose source is published', async () => {
    await freshChain()
    const { default: module } = require('../../ignition/modules/KnosTeams')
    const { teams } = await hre.ignition.deploy(module)
    expect([await teams.getAddress(), await teams.IMPLEMENTATION()]).to.eql(
      TEAM_SOURCES.map((each) => each.address),
    )
    expect(await teams.ACCESS()).to.equal(address)
  })
})
