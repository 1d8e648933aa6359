import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sync as writeAtomically } from 'write-file-atomic'

const ROOT = join(__dirname, '../..')

/** Compiles one contract of a file in test/fixtures/solidity. The result is cached, as solc is slow to load. */
export function compileFixture(file: string, contract: string) {
  const content = readFileSync(join(ROOT, 'test/fixtures/solidity', file), 'utf8')
  const cached = join(ROOT, 'cache', `fixture-${createHash('sha256').update(content).digest('hex')}.json`)
  if (!existsSync(cached)) {
    const outputSelection = { [file]: { '*': ['abi', 'evm.bytecode.object', 'evm.deployedBytecode.object'] } }
    const input = {
      language: 'Solidity',
      sources: { [file]: { content } },
      settings: { evmVersion: 'cancun', outputSelection },
    }
    const output = require('solc').compile(JSON.stringify(input), {
      import: (path: string) => ({ contents: readFileSync(require.resolve(path), 'utf8') }),
    })
    if (!JSON.parse(output).contracts?.[file]) throw new Error(output)
    mkdirSync(join(ROOT, 'cache'), { recursive: true })
    writeAtomically(cached, output)
  }
  const { abi, evm } = JSON.parse(readFileSync(cached, 'utf8')).contracts[file][contract]
  return {
    abi,
    bytecode: `0x${evm.bytecode.object}` as const,
    runtime: `0x${evm.deployedBytecode.object}` as const,
  }
}
