import { writeFileSync } from 'node:fs'
import { artifacts } from 'hardhat'
import { getContractAddress, type Hex } from 'viem'
import { DEPLOYER, SALT } from '../src/chain/create2'
import { ownInput } from './own-input'

const ACCESS = 'contracts/KnosAccess.sol:KnosAccess'
const TEAMS = 'contracts/KnosTeams.sol:KnosTeams'

/** Copies what knos needs at run time out of Hardhat's build, so that users need no compiler. */
async function main(): Promise<void> {
  await writeArtifact(ACCESS, 'knos-access')
  await writeArtifact(TEAMS, 'knos-teams')
  await writeArtifact('contracts/KnosTeam.sol:KnosTeam', 'knos-team', { deployed: false })
  await writeArtifact('contracts/KnosTestToken.sol:KnosTestToken', 'test-token')
  await writeSource(ACCESS, 'source')
  await writeSource(TEAMS, 'teams-source')
}

async function writeSource(contract: string, file: string): Promise<void> {
  const build = await artifacts.getBuildInfo(contract)
  if (!build) throw new Error('Run this through `npm run artifacts`, which compiles first.')
  const source = { contract, compiler: build.solcLongVersion, input: ownInput(build, contract) }
  writeFileSync(`src/chain/artifacts/${file}.json`, `${JSON.stringify(source, null, 2)}\n`)
}

/** A contract that another deploys needs only its ABI. */
async function writeArtifact(contract: string, file: string, { deployed = true } = {}): Promise<void> {
  const { abi, bytecode, contractName, sourceName } = await artifacts.readArtifact(contract)
  const address = getContractAddress({
    opcode: 'CREATE2',
    from: DEPLOYER,
    salt: SALT,
    bytecode: bytecode as Hex,
  })

  const parts = [
    `// Written by \`npm run artifacts\` from ${sourceName}. Do not edit.`,
    deployed && `export const address = '${address}'`,
    `export const abi = [\n${abi.map((item) => `  ${JSON.stringify(item)},\n`).join('')}] as const`,
    deployed && `export const bytecode: \`0x\${string}\` = '${bytecode}'`,
  ]
  writeFileSync(`src/chain/artifacts/${file}.ts`, `${parts.filter(Boolean).join('\n\n')}\n`)
  if (deployed) console.log(`${contractName} deploys to ${address}`)
}

main().catch((error: unknown) => {
  console.error(error)
  process.exitCode = 1
})
