import { writeFileSync } from 'node:fs'
import { artifacts } from 'hardhat'
import { getContractAddress, type Hex } from 'viem'
import { DEPLOYER, SALT } from '../src/chain/create2'
import { ownInput } from './own-input'

const CONTRACT = 'contracts/KnosAccess.sol:KnosAccess'

/** Copies what knos needs at run time out of Hardhat's build, so that users need no compiler. */
async function main(): Promise<void> {
  await writeArtifact(CONTRACT, 'knos-access')
  await writeArtifact('contracts/KnosTestToken.sol:KnosTestToken', 'test-token')

  const build = await artifacts.getBuildInfo(CONTRACT)
  if (!build) throw new Error('Run this through `npm run artifacts`, which compiles first.')
  const source = { contract: CONTRACT, compiler: build.solcLongVersion, input: ownInput(build, CONTRACT) }
  writeFileSync('src/chain/artifacts/source.json', `${JSON.stringify(source, null, 2)}\n`)
}

async function writeArtifact(contract: string, file: string): Promise<void> {
  const { abi, bytecode, contractName, sourceName } = await artifacts.readArtifact(contract)
  const address = getContractAddress({
    opcode: 'CREATE2',
    from: DEPLOYER,
    salt: SALT,
    bytecode: bytecode as Hex,
  })

  writeFileSync(
    `src/chain/artifacts/${file}.ts`,
    [
      `// Written by \`npm run artifacts\` from ${sourceName}. Do not edit.`,
      `export const address = '${address}'`,
      `export const abi = [\n${abi.map((item) => `  ${JSON.stringify(item)},\n`).join('')}] as const`,
      `export const bytecode: \`0x\${string}\` = '${bytecode}'\n`,
    ].join('\n\n'),
  )
  console.log(`${contractName} deploys to ${address}`)
}

main().catch((error: unknown) => {
  console.error(error)
  process.exitCode = 1
})
