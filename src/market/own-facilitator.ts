import { x402Facilitator } from '@x402/core/facilitator'
import type { FacilitatorClient } from '@x402/core/server'
import type { SupportedResponse } from '@x402/core/types'
import type { FacilitatorEvmSigner } from '@x402/evm'
import { ExactEvmScheme } from '@x402/evm/exact/facilitator'
import { type Address, encodeFunctionData, type Hex, type LocalAccount, type TransactionReceipt } from 'viem'
import { estimateGas, getCode, readContract, verifyTypedData } from 'viem/actions'
import type { Chain } from '../chain/chain'
import { sendTransaction } from '../chain/send'
import { withWalletTurn } from '../chain/wallet-turn'
import { networkId } from './token'

/** A payer may be a contract, which could burn any amount of the seller's gas while it checks its signature. */
const MAX_GAS = 500_000n

/** Returns x402's own facilitator, running in this process and paying fees from `account`. */
export function ownFacilitator(chain: Chain, account: LocalAccount): FacilitatorClient {
  const scheme = new ExactEvmScheme(signerFor(chain, account))
  const facilitator = new x402Facilitator().register(networkId(chain.chainId), scheme)
  return {
    verify: (payment, terms) => facilitator.verify(payment, terms),
    settle: (payment, terms) => facilitator.settle(payment, terms),
    getSupported: async () => facilitator.getSupported() as SupportedResponse,
  }
}

function signerFor(chain: Chain, account: LocalAccount): FacilitatorEvmSigner {
  const { client } = chain
  const receipts = new Map<Hex, TransactionReceipt>()

  // x402 sends and then waits. knos does both in one turn of the wallet, so the receipt is kept for the wait.
  const send = ({ to, data }: { to: Address; data: Hex }): Promise<Hex> =>
    withWalletTurn(chain, account, async () => {
      const gas = await estimateGas(client, { account: account.address, to, data, prepare: false })
      if (gas > MAX_GAS) throw new Error(`The transfer would take ${gas} gas; the limit is ${MAX_GAS}.`)
      const outcome = await sendTransaction(chain, account, { to, data })
      if (outcome.status !== 'mined') throw new Error("Another transaction took the transfer's place.")
      receipts.set(outcome.receipt.transactionHash, outcome.receipt)
      return outcome.receipt.transactionHash
    })

  return {
    getAddresses: () => [account.address],
    getCode: ({ address }) => getCode(client, { address }),
    readContract: (call) => readContract(client, call),
    verifyTypedData: (signed) => verifyTypedData(client, signed as Parameters<typeof verifyTypedData>[1]),
    sendTransaction: send,
    writeContract: ({ address, ...call }) => send({ to: address, data: encodeFunctionData(call) }),
    async waitForTransactionReceipt({ hash }): Promise<TransactionReceipt> {
      const receipt = receipts.get(hash)
      receipts.delete(hash)
      if (!receipt) throw new Error(`Transaction ${hash} was not sent from here.`)
      return receipt
    },
  }
}
