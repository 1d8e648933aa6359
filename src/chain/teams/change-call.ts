import { type Address, encodeFunctionData, type Hex, keccak256, toHex } from 'viem'
import { abi } from '../artifacts/knos-team'
import { NEVER } from '../read-grants'
import type { SendOptions } from '../send'
import { type Role, rankOf } from './roles'

export type TeamChange = { address: Address } & (
  | { kind: 'remove'; drop: boolean }
  | { kind: 'withdraw' }
  | { kind: 'role'; role: Role; expiresAt: number | null }
  | { kind: 'renounce'; role: Role }
)

/** Returns the call that records where the hub is, or the hash of something that it keeps. */
export function settingCall(team: Address, setting: keyof typeof SETTERS, value: Hex): SendOptions {
  return { to: team, data: encodeFunctionData({ abi, functionName: SETTERS[setting], args: [value] }) }
}

const SETTERS = {
  location: 'setHubLocation',
  instructions: 'setInstructions',
  rules: 'setPrivateRules',
} as const

/** The least gas to offer for each change, because what one costs depends on the second in which it lands. */
const GAS = 200_000n

/** Returns the call that makes some changes to a team, all or none. */
export function changeCall(team: Address, changes: readonly TeamChange[]): SendOptions {
  const data = encodeFunctionData({ abi, functionName: 'multicall', args: [changes.map(encodeChange)] })
  return { to: team, data, minGas: GAS * BigInt(changes.length) }
}

function encodeChange(change: TeamChange): Hex {
  const { address } = change
  switch (change.kind) {
    case 'remove':
      return encodeFunctionData({ abi, functionName: 'remove', args: [address, change.drop] })
    case 'withdraw':
      return encodeFunctionData({ abi, functionName: 'withdraw', args: [address] })
    case 'renounce': {
      const role = keccak256(toHex(`${change.role.toUpperCase()}_ROLE`))
      return encodeFunctionData({ abi, functionName: 'renounceRole', args: [role, address] })
    }
    case 'role': {
      if (change.role === 'hub') return encodeFunctionData({ abi, functionName: 'setHub', args: [address] })
      const args = [address, rankOf(change.role), BigInt(change.expiresAt ?? NEVER)] as const
      return encodeFunctionData({ abi, functionName: 'setRank', args })
    }
  }
}
