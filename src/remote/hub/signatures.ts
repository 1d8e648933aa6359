import {
  type Address,
  type Hex,
  keccak256,
  type LocalAccount,
  stringToHex,
  type TypedDataDefinition,
  verifyTypedData,
} from 'viem'
import type { TeamDocument } from '../../sharing/teams/team-records'
import type { SharedFact } from '../../store/memory/slice-item'
import { DOMAIN } from '../protocol'
import { digestOf } from '../receipt'
import type { Manifest } from './slice-shapes'

/** What a member says to a team. Each kind is its own EIP-712 type, so one cannot pass for another. */
export type Statement = { team: Address } & (
  | { kind: 'Fact'; value: SharedFact }
  | { kind: 'Manifest'; value: Manifest }
)

export function signStatement(account: LocalAccount, statement: Statement): Promise<Hex> {
  return account.signTypedData(typed(statement))
}

export function isStatedBy(address: Address, statement: Statement, signature: Hex): Promise<boolean> {
  return verifyTypedData({ ...typed(statement), address, signature }).catch(() => false)
}

/** Returns what stands on the chain for a team's instructions or private rules. */
export function documentHash({ salt, text }: TeamDocument): Hex {
  return keccak256(`${salt}${stringToHex(text).slice(2)}`)
}

function typed({ kind, team, value }: Statement): TypedDataDefinition {
  const fields = [
    { name: 'team', type: 'address' },
    { name: 'digest', type: 'bytes32' },
  ]
  const signed = { domain: DOMAIN, message: { team, digest: digestOf(value) } }
  return kind === 'Fact'
    ? { ...signed, types: { Fact: fields }, primaryType: 'Fact' }
    : { ...signed, types: { Manifest: fields }, primaryType: 'Manifest' }
}
