import type { BuildInfo, CompilerInput } from 'hardhat/types'

/** Returns a build's compiler input with only the sources of one contract. Hardhat compiles them all at once. */
export function ownInput({ input, output }: BuildInfo, contract: string): CompilerInput {
  const [file = '', name = ''] = contract.split(':')
  const compiled: unknown = output.contracts[file]?.[name]
  const { metadata } = compiled as { metadata: string }
  const used = JSON.parse(metadata).sources as Record<string, unknown>
  return {
    ...input,
    sources: Object.fromEntries(Object.entries(input.sources).filter(([path]) => path in used)),
  }
}
