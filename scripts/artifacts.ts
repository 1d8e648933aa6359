import { writeFileSync } from 'node:fs'
import { artifacts } from 'hardhat'
import { getContractAddress, type Hex } from 'viem'
import { DEPLOYER, SALT } from '../src/chain/create2'

const CONTRACT = 'contracts/KnosAccess.sol:KnosAccess'

/** Copies what knos needs at run time out of Hardhat's build, so that users need no compiler. */
async function main(): Promise<void> {
  const { abi, bytecode } = await artifacts.readArtifact(CONTRACT)
  const build = await artifacts.getBuildInfo(CONTRACT)
  if (!build) throw new Error('Run this through `npm run artifacts`, which compiles first.')
  const address = getContractAddress({
    opcode: 'CREATE2',
    from: DEPLOYER,
    salt: SALT,
    bytecode: bytecode as Hex,
  })

  writeFileSync(
    'src/chain/artifacts/knos-access.ts',
    [
      '// Written by `npm run artifacts` from contracts/KnosAccess.sol. Do not edit.',
      `export const address = '${address}'`,
      `export const abi = [\n${abi.map((item) => `  ${JSON.stringify(item)},\n`).join('')}] as const`,
      `export const bytecode: \`0x\${string}\` = '${bytecode}'\n`,
    ].join('\n\n'),
  )
  const source = { contract: CONTRACT, compiler: build.solcLongVersion, input: build.input }
  writeFileSync('src/chain/artifacts/source.json', `${JSON.stringify(source, null, 2)}\n`)
  console.log(`KnosAccess deploys to ${address}`)
}

main().catch((error: unknown) => {
  console.error(error)
  process.exitCode = 1
})
