import {
  type Address,
  type DecodeFunctionResultReturnType,
  decodeFunctionResult,
  encodeFunctionData,
} from 'viem'
import { simulateContract } from 'viem/actions'
import { abi } from '../artifacts/knos-team'
import type { Chain } from '../chain'
import type { TeamAt } from './view-team'

/** Keeps one `eth_call` well inside the gas that public nodes allow. */
const VIEWS_PER_CALL = 200

type View = 'inviteOf' | 'standingOf'

/** Returns one view's answer for each address, in as few calls as it can. */
export async function callEach<Name extends View>(
  { client }: Chain,
  at: TeamAt,
  view: Name,
  addresses: readonly Address[],
): Promise<DecodeFunctionResultReturnType<typeof abi, Name>[]> {
  const functionName: View = view
  const calls = addresses.map((address) => encodeFunctionData({ abi, functionName, args: [address] }))
  const answers = []
  for (let from = 0; from < calls.length; from += VIEWS_PER_CALL) {
    const args = [calls.slice(from, from + VIEWS_PER_CALL)] as const
    const { result } = await simulateContract(client, { ...at, abi, functionName: 'multicall', args })
    answers.push(...result.map((data) => decodeFunctionResult({ abi, functionName, data })))
  }
  return answers as DecodeFunctionResultReturnType<typeof abi, Name>[]
}
